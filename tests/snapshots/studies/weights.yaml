extends: every-analysis.yaml
data: {weight: weight}
tests:
  - column: marker
    direction: higher
    cutoffs: {prespecified: [13], exploratory: [youden], rule_out: 10, rule_in: 16}
    minimum: {auc: 0.75}
  - {column: enzyme, direction: higher, inconclusive: [hemolyzed], cutoffs: {prespecified: [2]}}
subgroups: [site]
prevalence: [0.2]
