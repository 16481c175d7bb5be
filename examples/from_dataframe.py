"""Analyze a DataFrame without a config file."""

from pathlib import Path

import pandas as pd

import rocreport

tumors = pd.read_csv(Path(__file__).parent / "data/wdbc.csv")
config = {
    "reference": {"column": "diagnosis", "positive": "malignant"},
    "tests": [{"column": "mean_radius", "direction": "higher", "cutoffs": {"exploratory": ["youden"]}}],
}
analysis = rocreport.analyze(config, data=tumors)
print(analysis)
print(analysis.to_frame()[["value", "status", "sensitivity_estimate", "specificity_estimate"]])

is_malignant = tumors.diagnosis == "malignant"
texture_auc = rocreport.auc(tumors.mean_texture[is_malignant], tumors.mean_texture[~is_malignant])
interval = f"{texture_auc.low:.3f} to {texture_auc.high:.3f}, {texture_auc.method}"
print(f"Mean texture: {texture_auc.estimate:.3f} ({interval})")
