"""Write the simulated raw exports of configs/questionnaire.yaml and configs/biomarker.yaml."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

DATA_DIRECTORY = Path(__file__).parent / "data"
ANSWERS = np.array(["Never", "Sometimes", "Often", "Almost always"])
ITEM_COUNT = 10
REVERSED_ITEM_NUMBERS = (4, 9)


def simulate_survey(rng: np.random.Generator, row_count: int = 420) -> pd.DataFrame:
    """Return a survey tool's export, with its rows of questions and import identifiers."""
    has_anxiety = rng.random(row_count) < 0.24
    has_depression = rng.random(row_count) < np.where(has_anxiety, 0.42, 0.1)
    trait = 1.5 * has_anxiety + 0.6 * has_depression + rng.normal(size=row_count)
    frame = pd.DataFrame(
        {
            "ResponseId": [f"R_{index:04}" for index in range(1, row_count + 1)],
            "Status": np.where(rng.random(row_count) < 0.02, "Survey Preview", "IP Address"),
            "age": np.clip(16 + rng.gamma(3.5, 8, row_count), 16, 88).astype(int),
            "gender": rng.choice(["Woman", "Man"], row_count, p=[0.62, 0.38]),
            "attention": np.where(rng.random(row_count) < 0.04, "Never", "Often"),
            "anxiolytic": np.where(rng.random(row_count) < 0.06 + 0.14 * has_anxiety, "Yes", "No"),
        }
    )
    frame.loc[rng.choice(row_count, 9, replace=False), "age"] = 17
    for number in range(1, ITEM_COUNT + 1):
        points = np.digitize(trait + rng.normal(0, 1.25, row_count), np.array([0.2, 1.5, 2.6]) + rng.normal(0, 0.2))
        answers = ANSWERS[3 - points if number in REVERSED_ITEM_NUMBERS else points]
        frame[f"Q{number}"] = np.where(rng.random(row_count) < 0.012, "", answers)
    frame["gad"], frame["mdd"] = (np.where(values, "Yes", "No") for values in (has_anxiety, has_depression))
    questions = [f"Simulated question: {name}" for name in frame]
    import_ids = [json.dumps({"ImportId": f"QID{index}"}, separators=(",", ":")) for index in range(frame.shape[1])]
    return pd.concat([pd.DataFrame([questions, import_ids], columns=frame.columns), frame])


def simulate_laboratory(rng: np.random.Generator, patient_count: int = 520) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a laboratory export with a row for each result, and a chart review with a row for each patient."""
    has_bacteremia = rng.random(patient_count) < 0.25
    severity = rng.normal(size=patient_count)
    charts = pd.DataFrame(
        {
            "patient": [f"S{index:04}" for index in range(1, patient_count + 1)],
            "age": np.clip(rng.normal(61 + 6 * has_bacteremia, 17), 18, 97).astype(int),
            "sex": rng.choice(["Female", "Male"], patient_count),
            "antibiotics": np.where(rng.random(patient_count) < 0.2, "Yes", "No"),
            "chemotherapy": np.where(rng.random(patient_count) < 0.05, "Yes", "No"),
            "culture": np.where(has_bacteremia, "Pathogen", "No growth"),
        }
    )
    charts.loc[~has_bacteremia & (rng.random(patient_count) < 0.05), "culture"] = "Contaminant"

    def simulate_analyte(median: float, log_ratio: float, log_sd: float, decimal_count: int) -> np.ndarray:
        errors = 0.55 * severity + 0.83 * rng.normal(size=patient_count)
        return (median * np.exp(log_ratio * has_bacteremia + log_sd * errors)).round(decimal_count)

    procalcitonin = simulate_analyte(0.22, 2.0, 1.25, 2)
    results = {
        "PCT": np.where(procalcitonin < 0.05, "<0.05", procalcitonin.astype(str)),
        "CRP": simulate_analyte(55, 0.65, 0.7, 1),
        "Neutrophils": simulate_analyte(7, 0.25, 0.4, 1),
        "Lymphocytes": (1.2 * np.exp(-0.45 * has_bacteremia + rng.normal(0, 0.5, patient_count))).round(2),
    }
    hospitals = np.where(np.arange(patient_count) < 330, "North", "South")
    wide = pd.DataFrame({"patient": charts["patient"], "hospital": hospitals, **results})
    laboratory = wide.melt(["patient", "hospital"], var_name="analyte", value_name="result")
    return laboratory[rng.random(len(laboratory)) > 0.015].sort_values("patient", kind="stable"), charts


if __name__ == "__main__":
    simulate_survey(np.random.default_rng(1)).to_csv(DATA_DIRECTORY / "survey_export.csv", index=False)
    laboratory, charts = simulate_laboratory(np.random.default_rng(2))
    laboratory.to_csv(DATA_DIRECTORY / "laboratory_export.csv", index=False)
    charts.to_csv(DATA_DIRECTORY / "chart_review.csv", index=False)
