# SIMULATED. A further outcome and sensitivity analyses.
data: {file: simulated-main.csv, simulated: true}
reference: {column: diagnosis, positive: ill, name: a biopsy, condition: fibrosis}
labels: {participants: patients, cases: Fibrosis, controls: No Fibrosis}
tests:
  - {column: marker, name: the serum marker, unit: ng/mL, direction: higher, cutoffs: {exploratory: [youden]}}
  - {column: enzyme, name: the enzyme, direction: higher, inconclusive: [hemolyzed], cutoffs: {prespecified: [2]}}
derive:
  advanced: diagnosis == "ill" and stage in ["II", "III"]
outcomes:
  - {reference: {column: advanced, positive: true, condition: advanced fibrosis}, prespecified: false}
sensitivity_analyses:
  - name: Without the northern site
    exclude: [{where: site == "North"}]
    prespecified: true
  - {name: Hemolyzed samples as positive, tests: [{column: enzyme, inconclusive_as: positive}]}
intervals: {replicates: 200}
