"""The grid of designs, and the generator of one simulated study."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from benchmarks.error_rates.population import CUTOFF, fit_population

KINDS = INDEPENDENT, CLUSTERS, WEIGHTS, VERIFICATION = "Independent", "Clusters", "Weights", "Verification"
TEST_CORRELATION = 0.6
INTRACLASS_CORRELATION = 0.3
CLUSTER_SIZE_RATIO = 4  # of the largest cluster to the smallest, within a class


@dataclass(frozen=True)
class Design:
    kind: str
    case_counts: tuple[int, ...]  # the expected number of analyzed cases in each group
    auc: float
    controls_per_case: int = 2  # before sampling
    case_sd: float = 1
    is_rating: bool = False
    cluster_count: int = 0
    has_nested_clusters: bool = False  # each group has its own `cluster_count` clusters
    sampling_interval: int = 1  # one in this many negatives of the primary test is sampled or verified

    @property
    def name(self):
        parts = [
            self.kind.lower(),
            self.has_groups and "groups",
            f"cases={'+'.join(map(str, self.case_counts))}",
            f"ratio={self.controls_per_case}",
            f"auc={self.auc}",
            self.case_sd != 1 and f"sd={self.case_sd}",
            self.is_rating and "ties",
            self.cluster_count and f"k={self.cluster_count}",
            self.has_nested_clusters and "nested",
            self.sampling_interval > 1 and f"sampling=1/{self.sampling_interval}",
        ]
        return " ".join(filter(None, parts))

    @property
    def has_groups(self):
        return len(self.case_counts) > 1

    @property
    def prevalence(self):
        return 1 / (1 + self.controls_per_case)

    @property
    def group_shares(self):
        return np.divide(self.case_counts, sum(self.case_counts))

    @property
    def effect_size(self):
        """The difference of AUCs under the alternative, which is also the non-inferiority margin."""
        return round(min(0.1, 0.6 * (1 - self.auc)), 3)

    def get_population(self, column, group_index=0):
        """Return the distribution of `column` in one group. A column that is not named here equals `primary`."""
        auc, case_sd, offset = self.auc, self.case_sd, 0
        if column == "better":
            auc += self.effect_size
        elif column == "noise":
            auc = 0.5
        elif column == "crossing":
            case_sd *= 3 if case_sd <= 1 else 1 / 3
        elif column == "varying" and group_index == 0:
            auc, offset = auc - self.effect_size, 0.5
        return fit_population(auc, case_sd, self.is_rating, offset)

    def build_second_sample_design(self):
        """The second sample is drawn from group 0. `design.verification` applies to the main sample only."""
        design = replace(self, case_counts=self.case_counts[:1])
        return replace(design, kind=INDEPENDENT, sampling_interval=1) if self.kind == VERIFICATION else design


DESIGNS = (
    Design(INDEPENDENT, (15,), 0.6, controls_per_case=1),
    Design(INDEPENDENT, (15,), 0.9, controls_per_case=4, case_sd=2),
    Design(INDEPENDENT, (25,), 0.97, controls_per_case=1),
    Design(INDEPENDENT, (25,), 0.8, is_rating=True),
    Design(INDEPENDENT, (50,), 0.8, controls_per_case=4, case_sd=2),
    Design(INDEPENDENT, (50,), 0.92, case_sd=0.5),
    Design(INDEPENDENT, (100,), 0.97, is_rating=True),
    Design(INDEPENDENT, (200,), 0.7, controls_per_case=1),
    Design(INDEPENDENT, (15, 60), 0.9, case_sd=2),
    Design(INDEPENDENT, (15, 15, 15), 0.7, is_rating=True),
    Design(INDEPENDENT, (20, 20, 100), 0.97),
    Design(INDEPENDENT, (15, 20, 25, 30, 50, 60), 0.8, controls_per_case=1),
    Design(CLUSTERS, (30,), 0.8, cluster_count=6),
    Design(CLUSTERS, (100,), 0.9, cluster_count=8, is_rating=True),
    Design(CLUSTERS, (40,), 0.97, cluster_count=12),
    Design(CLUSTERS, (200,), 0.6, controls_per_case=1, cluster_count=30, case_sd=2),
    Design(CLUSTERS, (20, 30, 60), 0.9, cluster_count=12),
    Design(CLUSTERS, (30, 30, 60), 0.75, cluster_count=8, has_nested_clusters=True),
    Design(WEIGHTS, (15,), 0.7, controls_per_case=4, sampling_interval=2),
    Design(WEIGHTS, (50,), 0.9, controls_per_case=5, sampling_interval=10),
    Design(WEIGHTS, (100,), 0.8, sampling_interval=5, is_rating=True, cluster_count=20),
    Design(WEIGHTS, (20, 30, 60), 0.85, controls_per_case=4, sampling_interval=5),
    Design(VERIFICATION, (25,), 0.8, controls_per_case=4, sampling_interval=5, is_rating=True),
    Design(VERIFICATION, (50,), 0.97, controls_per_case=4, sampling_interval=3),
    Design(VERIFICATION, (100,), 0.85, sampling_interval=10, case_sd=2),
    Design(VERIFICATION, (20, 30, 60), 0.75, sampling_interval=3),
)


def simulate_study(design, columns, rng):
    """Return a simulated cohort with a score for each of `columns`, which must include "primary"."""
    sensitivity = design.get_population("primary").compute_rates(CUTOFF)[1]
    case_sampling_rate = sensitivity + (1 - sensitivity) / design.sampling_interval
    row_count = round(sum(design.case_counts) / case_sampling_rate / design.prevalence)
    # Predictive values have their nominal sampling variance only if the number of cases is random.
    is_case = rng.random(row_count) < design.prevalence
    groups = rng.choice(len(design.case_counts), row_count, p=design.group_shares)
    data = {"diagnosis": is_case.astype(float), "group": groups}

    errors = rng.normal(size=(len(columns) + 1, row_count))
    if design.cluster_count:
        data["cluster"] = clusters = _assign_clusters(design, is_case, groups, rng)
        cluster_effects = rng.normal(size=(len(errors), clusters.max() + 1, 2))[:, clusters, is_case.astype(int)]
        errors = _mix_errors(cluster_effects, errors, INTRACLASS_CORRELATION)
    for column, test_errors in zip(columns, _mix_errors(errors[0], errors[1:], TEST_CORRELATION), strict=True):
        populations = [design.get_population(column, index) for index in range(len(design.case_counts))]
        data[column] = np.choose(groups, [item.transform_errors(test_errors, is_case) for item in populations])

    data["weight"] = np.where(data["primary"] >= CUTOFF, 1, design.sampling_interval)
    is_sampled = rng.random(row_count) < 1 / data["weight"]
    if design.kind == VERIFICATION:
        return pd.DataFrame(data | {"diagnosis": np.where(is_sampled, data["diagnosis"], np.nan)})
    return pd.DataFrame({name: values[is_sampled] for name, values in data.items()})


def _mix_errors(shared_errors, own_errors, correlation):
    return correlation**0.5 * shared_errors + (1 - correlation) ** 0.5 * own_errors


def _assign_clusters(design, is_case, groups, rng):
    """Allocate each class in proportion to the cluster sizes, so that no cluster lacks a class by chance."""
    blocks = groups if design.has_nested_clusters else np.zeros_like(groups)
    strata, clusters = 2 * blocks + is_case, blocks * design.cluster_count
    for stratum in np.unique(strata):
        rows = np.flatnonzero(strata == stratum)
        sizes = rng.permutation(np.linspace(1, CLUSTER_SIZE_RATIO, design.cluster_count))
        clusters[rows] += np.searchsorted(np.cumsum(sizes) / sizes.sum(), (np.arange(len(rows)) + 0.5) / len(rows))
    return clusters
