extends: every-analysis.yaml
report: {style: ama}
