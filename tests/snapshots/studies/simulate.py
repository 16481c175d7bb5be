"""Write the simulated data of the snapshot studies. The files are committed, so this runs only to change them."""

from pathlib import Path

import numpy as np
import pandas as pd


def simulate_sample(seed, row_count):
    rng = np.random.default_rng(seed)
    is_case = rng.random(row_count) < 0.35
    site = rng.choice(["North", "South", "West"], row_count)
    latent = 1.6 * is_case + 0.6 * (site == "North") + rng.normal(size=row_count)
    enzyme = np.exp(0.5 * latent + rng.normal(0, 0.6, row_count)).round(2).astype(object)
    enzyme[enzyme < 0.4] = "<0.4"
    enzyme[rng.random(row_count) < 0.03] = "hemolyzed"
    marker = np.where(rng.random(row_count) < 0.04, np.nan, (10 + 3 * latent).round(1))
    test_date = pd.Timestamp("2026-01-05") + pd.to_timedelta(rng.integers(200, size=row_count), "D")
    return pd.DataFrame(
        {
            "diagnosis": np.where(is_case, "ill", "well"),
            "marker": marker,
            "enzyme": enzyme,
            "risk": (1 / (1 + np.exp(1.2 - 0.7 * latent - rng.normal(0, 0.7, row_count)))).round(3),
            "site": site,
            "sex": rng.choice(["Female", "Male"], row_count),
            "age": rng.normal(55 + 5 * is_case, 12).round().astype(int),
            "stage": np.where(is_case, rng.choice(["I", "II", "III"], row_count), ""),
            "clinic": rng.integers(24, size=row_count),
            "weight": rng.choice([1, 2, 4], row_count),
            "test_date": test_date,
            "reference_date": test_date + pd.to_timedelta(rng.integers(15, size=row_count), "D"),
        }
    )


if __name__ == "__main__":
    for name, seed, row_count in (("simulated-main", 1, 240), ("simulated-external", 2, 120)):
        simulate_sample(seed, row_count).to_csv(Path(__file__).with_name(f"{name}.csv"), index=False)
