# SIMULATED. With variants.yaml it enables every analysis, so that the snapshots cover each one's results and text.
data: {file: simulated-main.csv, simulated: true}
reference: {column: diagnosis, positive: ill, name: a biopsy, condition: fibrosis}
labels: {participants: patients, cases: Fibrosis, controls: No Fibrosis}
design: {type: cohort, timing: prospective, sampling: consecutive}
tests:
  - column: marker
    name: the serum marker
    unit: ng/mL
    direction: higher
    cutoffs: {prespecified: [13], exploratory: [youden, cost], rule_out: 10, rule_in: 16}
    partial_auc: {specificity: [0.8, 1]}
    bands: [9, 12, 15]
    minimum: {auc: 0.75, sensitivity: 0.6}
  - column: enzyme
    name: the enzyme
    unit: U/L
    direction: higher
    inconclusive: [hemolyzed]
    cutoffs: {prespecified: [2], exploratory: [{min_sensitivity: 0.9}]}
    partial_auc: {specificity: [0.8, 1]}
  - {column: risk, name: the risk score, direction: higher, probability: true}
comparison: {margin: 0.05}
subgroups:
  - column: site
    prespecified: true
    mix: {cases: {North: 0.5, South: 0.5}, controls: {North: 0.5, South: 0.5}}
  - sex
second_sample: {name: the external cohort, data: {file: simulated-external.csv, simulated: true}}
prevalence: [0.2, 0.05]
costs: {miss: 5}
precision_recall: true
decision_curve: {thresholds: [0.05, 0.7]}
sample_size: {prevalence: 0.35, auc: 0.85, sensitivity: 0.8, half_width: 0.1}
participants:
  characteristics: [{column: age, name: Age}, {column: sex, name: Sex}]
  severity: {column: stage, name: Stage}
  interval: {index_date: test_date, reference_date: reference_date}
flow: {screened: 270, excluded: {Younger than 18 years: 18}, not_tested: {Declined: 12}}
intervals: {replicates: 400}
abstract: {objective: To compare three simulated tests., methods: Adults were eligible., conclusions: None.}
discussion:
  text: >-
    The difference in sensitivity was {{ comparison.pairs.marker vs enzyme.sensitivity.difference }},
    and {{ zones.share_between }} of patients had a result between the two cutoffs.
report: {auc_label: true}
