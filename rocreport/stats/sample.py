"""The sampling design of a study's rows, and one test's scores on a subset of those rows."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from rocreport.stats.estimate import Array, divide_silently
from rocreport.stats.score_table import ScoreTable, sum_by_bin

MIN_CLUSTER_COUNT = 6  # in each class, for the default methods, which use Student's t
MIN_ASYMPTOTIC_CLUSTER_COUNT = 10  # in each class, for percentile intervals and for normal and chi-square tests


@dataclass(frozen=True, kw_only=True)
class Design:
    """Each array has one element per row. A row that is neither a case nor a control has no valid reference result."""

    is_case: Array
    is_control: Array
    counts: Array
    weights: Array | None = None
    clusters: Array | None = None
    verification_strata: Array | None = None  # -1 where the index test result is missing
    sort_keys: tuple[Array, ...] = ()  # every other column that a resampled statistic depends on

    @property
    def weighted(self) -> bool:
        return self.weights is not None or self.verification_strata is not None

    @property
    def independent(self) -> bool:
        return not self.weighted and self.clusters is None

    @cached_property
    def verified(self) -> Array:
        return self.is_case | self.is_control

    @cached_property
    def is_resampled(self) -> Array:
        """The mask of the rows from which the bootstrap draws."""
        is_eligible = self.verified if self.verification_strata is None else self.verification_strata >= 0
        return (self.counts > 0) & is_eligible

    @cached_property
    def canonical_order(self) -> Array:
        """The row indices, sorted by content. Rows that tie are interchangeable in every statistic.

        A later sort key only breaks ties, so adding one does not change the statistics of the earlier ones.
        """
        keys = (self.clusters, self.is_case, self.is_control, self.counts, self.weights, self.verification_strata)
        return np.lexsort([key for key in reversed((*keys, *self.sort_keys)) if key is not None])

    @cached_property
    def canonical_design(self) -> Design:
        """This design with its rows in `canonical_order`."""
        values = {item.name: getattr(self, item.name) for item in fields(self) if item.name != "sort_keys"}
        return Design(**{name: array[self.canonical_order] for name, array in values.items() if array is not None})

    @cached_property
    def weighted_counts(self) -> Array:
        return self.apply_weights(self.counts)

    def apply_weights(self, counts: Array) -> Array:
        """Return each row's contribution to a score table if the row occurs `counts` times."""
        if self.weights is not None:
            return counts * self.weights
        if self.verification_strata is None:
            return counts
        strata = self.verification_strata + 1
        stratum_count = int(strata.max()) + 1
        tested_counts, verified_counts = (
            sum_by_bin(strata, stratum_count, counts * mask) for mask in (strata > 0, (strata > 0) & self.verified)
        )
        # A stratum without a verified participant has no weight, so NaN excludes the replicate.
        is_undefined = ((tested_counts > 0) & (verified_counts == 0)).any(axis=-1, keepdims=True)
        stratum_weights = np.where(is_undefined, np.nan, divide_silently(tested_counts, np.maximum(verified_counts, 1)))
        return counts * stratum_weights[..., strata]


@dataclass(frozen=True, kw_only=True)
class Sample:
    """One test on the rows that have both a score and a reference result."""

    design: Design
    rows: Array  # indices into the arrays of `design`
    score_indices: Array  # the index in `scores` of each row's score
    scores: Array  # distinct and descending, and signed so that a higher value indicates the condition

    @classmethod
    def from_scores(cls, design: Design, signed_scores: Array) -> Sample:
        is_included = design.is_resampled & design.verified & ~np.isnan(signed_scores)
        # Sums of weights are rounded, so their terms need a fixed order, or a tie could depend on the row order.
        order = None if design.independent else design.canonical_order
        rows = np.flatnonzero(is_included) if order is None else order[is_included[order]]
        negated_scores, score_indices = np.unique(-signed_scores[rows], return_inverse=True)
        return cls(
            design=design,
            rows=rows.astype(np.int32),
            score_indices=score_indices.astype(np.int32),
            scores=-negated_scores,
        )

    def select_rows(self, row_mask: Array) -> Sample:
        """Restrict the sample to `row_mask`, which covers all rows of the design. Returns `self` if none is removed."""
        is_selected = row_mask[self.rows]
        if is_selected.all():
            return self
        score_indices = self.score_indices[is_selected]
        is_observed = np.zeros(len(self.scores), bool)
        is_observed[score_indices] = True
        new_indices = np.cumsum(is_observed, dtype=np.int32) - 1
        return Sample(
            design=self.design,
            rows=self.rows[is_selected],
            score_indices=new_indices.take(score_indices),
            scores=self.scores[is_observed],
        )

    def merge_scores(self, points: Array) -> Sample:
        """Return the sample in which the scores between consecutive `points` of the curve are tied."""
        return Sample(
            design=self.design,
            rows=self.rows,
            score_indices=np.searchsorted(points, self.score_indices, "right") - 1,
            scores=self.scores[points[:-1]],
        )

    @cached_property
    def row_mask(self) -> Array:
        mask = np.zeros(len(self.design.counts), bool)
        mask[self.rows] = True
        return mask

    @cached_property
    def is_case(self) -> Array:
        return self.design.is_case[self.rows]

    @cached_property
    def score_clusters(self) -> Array:
        """The distinct pairs of a score index (first row, ascending) and a cluster (second row)."""
        assert self.design.clusters is not None
        keys = self.score_indices.astype(np.int64) << 32 | self.design.clusters[self.rows]
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) > 0]
        return np.array([keys >> 32, keys & 0xFFFFFFFF], np.int32)

    def compute_cell_indices(self) -> Array:
        """Return each row's index in the concatenation of a score table's `cases` and `controls`."""
        return self.score_indices + len(self.scores) * ~self.is_case

    def build_table(self, counts: Array) -> ScoreTable:
        """Tabulate `counts`, whose last axis covers all rows of the design."""
        score_count = len(self.scores)
        cells = sum_by_bin(self.compute_cell_indices(), 2 * score_count, counts[..., self.rows])
        return ScoreTable(cases=cells[..., :score_count], controls=cells[..., score_count:])

    @cached_property
    def unweighted_table(self) -> ScoreTable:
        return self.build_table(self.design.counts)

    @cached_property
    def table(self) -> ScoreTable:
        """The table from which estimates are computed. It is weighted if the design is."""
        return self.build_table(self.design.weighted_counts) if self.design.weighted else self.unweighted_table

    @property
    def n_cases(self) -> int:
        return int(self.unweighted_table.n_cases)

    @property
    def n_controls(self) -> int:
        return int(self.unweighted_table.n_controls)

    @property
    def has_both_classes(self) -> bool:
        return bool(self.n_cases and self.n_controls)

    def find_point(self, signed_cutoff: float, inclusive: bool) -> int:
        """Return the point of the curve that corresponds to `signed_cutoff`."""
        negative_score_count = np.searchsorted(self.scores[::-1], signed_cutoff, "left" if inclusive else "right")
        return len(self.scores) - int(negative_score_count)

    def count_independent_units(self, mask: Array | None = None) -> float:
        """Return the cluster count or, without clusters, Kish's effective size. `mask` selects among `rows`."""
        rows = self.rows if mask is None else self.rows[mask]
        if self.design.clusters is not None:
            return float(np.count_nonzero(np.bincount(self.design.clusters[rows])))
        if not len(rows):
            return 0.0
        weighted_counts = self.design.weighted_counts[rows]
        return float(weighted_counts.sum() ** 2 / (weighted_counts**2 / self.design.counts[rows]).sum())

    @cached_property
    def class_unit_counts(self) -> tuple[float, float]:
        """The number of independent units among cases and among controls."""
        return self.count_independent_units(self.is_case), self.count_independent_units(~self.is_case)

    @cached_property
    def has_variance(self) -> bool:
        """Whether both classes have the two independent units that a variance estimate requires."""
        return min((self.n_cases, self.n_controls) if self.design.clusters is None else self.class_unit_counts) >= 2

    @property
    def has_few_clusters(self) -> bool:
        """Whether a class has too few clusters for the default methods."""
        return self.design.clusters is not None and min(self.class_unit_counts) < MIN_CLUSTER_COUNT

    @property
    def supports_asymptotic_methods(self) -> bool:
        """Whether both classes have enough clusters for percentile intervals and for normal and chi-square tests."""
        return self.design.clusters is None or min(self.class_unit_counts) >= MIN_ASYMPTOTIC_CLUSTER_COUNT

    @property
    def can_resample(self) -> bool:
        return self.has_variance and not self.has_few_clusters
