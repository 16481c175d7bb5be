"""Round thresholds for a test whose scores identify individuals.

The exact ROC curve gives the diagnosis at each rank, so a listed observed score would disclose one participant's row.
Every output takes its thresholds from one set per test, so subtracting two outputs cannot isolate a row either.
Under data.cluster, a cluster may be one person, so it counts as one participant.
"""

import math
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rocreport.accuracy.cutoff_candidates import CutoffCandidates
from rocreport.cohort.scale import UNSTATED_LIMIT_MAGNITUDE
from rocreport.common.privacy import MIN_CATEGORY_SIZE
from rocreport.stats.estimate import Array
from rocreport.stats.sample import Sample

PROBE_COUNT = 200  # of the scores around which round numbers are tried, which bounds the cost in a large sample
MAX_DISCLOSED_TIE_COUNT = 2  # of the observed scores that satisfy a rule as well as its cutoff does
STEP_MULTIPLIERS = (5, 2, 1)
MAX_SIGNIFICAND = 1e15


@dataclass(frozen=True, kw_only=True)
class ScorePooling:
    """The thresholds at which a test's counts may be published."""

    fixed_scores: tuple[float, ...]  # the author's and the rules' cutoffs and the band edges, which stay exact
    thresholds: tuple[float, ...]  # roundest first; MIN_CATEGORY_SIZE apart, and as far from `fixed_scores`
    span: tuple[float, float]  # round numbers that enclose the numeric scores

    @property
    def edges(self) -> Array:
        """The ascending boundaries of the intervals within which scores are not distinguished."""
        return np.unique(np.clip([*self.span, *self.fixed_scores, *self.thresholds], *self.span))


def has_individual_scores(candidates: CutoffCandidates) -> bool:
    """Return whether most distinct scores belong to one participant, or their mean frequency is under 2."""
    _, counts = _count_numeric_scores(candidates)
    if candidates.scale.levels or len(counts) <= 2:
        return False
    return bool(2 * (counts == 1).sum() > len(counts) or 2 * len(counts) > counts.sum())


def build_score_pooling(
    candidates: CutoffCandidates, fixed_scores: Iterable[float], preferred_thresholds: Iterable[float] = ()
) -> ScorePooling | None:
    """Return None if the scores have so many ties that every threshold may be published."""
    if not has_individual_scores(candidates):
        return None
    fixed_scores = tuple(fixed_scores)
    scores, _ = _count_numeric_scores(candidates)
    ordered_thresholds = [*preferred_thresholds, *list_round_thresholds(candidates)]
    thresholds = select_separated_thresholds(candidates, ordered_thresholds, fixed_scores)
    return ScorePooling(
        fixed_scores=fixed_scores,
        thresholds=tuple(thresholds),
        span=round_outward(candidates, float(scores[0]), float(scores[-1])),
    )


def select_separated_thresholds(
    candidates: CutoffCandidates,
    thresholds: Sequence[float],
    fixed_scores: Sequence[float] = (),
    subsamples: Sequence[Sample] = (),
) -> list[float]:
    """Keep each of `thresholds`, in order, that is MIN_CATEGORY_SIZE participants from all the kept ones.

    `fixed_scores` and both ends of the scale count as kept. Each interval also has to hold that many participants of
    each of `subsamples`, or none or all of them.
    """
    values = [-math.inf, math.inf, *fixed_scores, *thresholds]
    samples, scale = (candidates.sample, *subsamples), candidates.scale
    sample_candidates = [CutoffCandidates(sample=sample, scale=scale) for sample in samples]
    positions = np.transpose([_count_lower_scores(item, values) for item in sample_candidates]).tolist()
    counters = list(map(_create_participant_counter, sample_candidates))
    min_counts = [min(count(0, size), MIN_CATEGORY_SIZE) for count, size in zip(counters, positions[1], strict=True)]

    def is_separated(lower: list[int], upper: list[int]) -> bool:
        return lower != upper and not any(
            0 < count(low, high) < min_count
            for count, low, high, min_count in zip(counters, lower, upper, min_counts, strict=True)
        )

    fixed_count = 2 + len(fixed_scores)
    kept_positions, selected = sorted(positions[:fixed_count]), []
    for threshold, position in zip(thresholds, positions[fixed_count:], strict=True):
        index = bisect(kept_positions, position, hi=len(kept_positions) - 1)
        if is_separated(kept_positions[index - 1], position) and is_separated(position, kept_positions[index]):
            kept_positions.insert(index, position)
            selected.append(threshold)
    return selected


def thin_thresholds(candidates: CutoffCandidates, thresholds: Sequence[float], segment_count: int) -> list[float]:
    """Keep each of `thresholds`, in order, that is 1/`segment_count` of the curve from all the kept ones."""
    rates = candidates.sample.table.compute_rates(list(map(candidates.find_point, thresholds)))
    kept_positions, selected = [-math.inf, math.inf], []
    for threshold, position in zip(thresholds, (np.mean(rates, axis=0) * segment_count).tolist(), strict=True):
        index = bisect(kept_positions, position, hi=len(kept_positions) - 1)
        if kept_positions[index - 1] + 1 <= position <= kept_positions[index] - 1:
            kept_positions.insert(index, position)
            selected.append(threshold)
    return selected


def select_central_threshold(candidates: CutoffCandidates) -> float:
    """Return the round threshold that divides the participants most evenly, however few they are."""
    scores, counts = _count_finite_scores(candidates)
    thresholds = list_round_thresholds(candidates) or [float(scores[len(scores) // 2])]
    return thresholds[np.abs(2 * _count_lower_scores(candidates, thresholds) - counts.sum()).argmin()]


def list_round_thresholds(candidates: CutoffCandidates) -> list[float]:
    """Return round numbers in the measuring range, roundest first.

    A multiple of a step qualifies if MIN_CATEGORY_SIZE participants are within one step, so that its digits do not
    locate a single score.
    """
    scores, counts = _count_numeric_scores(candidates)
    sample, limits = candidates.sample, candidates.scale.limits
    points = sample.table.select_spaced_points(PROBE_COUNT)[:-1] if sample.has_both_classes else np.empty(0, int)
    probes = np.concatenate(
        [sample.scores[points] * candidates.scale.sign, np.linspace(scores[0], scores[-1], PROBE_COUNT)]
    )
    probes = np.unique(probes[(scores[0] <= probes) & (probes <= scores[-1])])
    cumulative_counts = np.concatenate([[0], np.cumsum(counts)])
    min_count = min(MIN_CATEGORY_SIZE, cumulative_counts[-1])
    thresholds = [limit.value for limit in limits if limit.is_stated and limit.operator in "<>"]
    for multiplier, exponent in _list_steps(float(np.abs(probes).max()), float(np.diff(probes).min())):
        step = float(f"{multiplier}e{exponent}")
        multiples = np.floor(probes[np.abs(probes) / MAX_SIGNIFICAND < step] / step)
        multiples = np.union1d(multiples, multiples + 1)
        near_counts = (
            cumulative_counts[np.searchsorted(scores, (multiples + 1) * step, "right")]
            - cumulative_counts[np.searchsorted(scores, (multiples - 1) * step)]
        )
        # Parsing gives 0.3, where multiplication gives 0.30000000000000004.
        values = (float(f"{int(multiple) * multiplier}e{exponent}") for multiple in multiples[near_counts >= min_count])
        thresholds += [
            value
            for value in values
            if all(value > limit.value if limit.is_lower else value < limit.value for limit in limits)
        ]
    return list(dict.fromkeys(thresholds))


def round_outward(candidates: CutoffCandidates, low: float, high: float) -> tuple[float, float]:
    """Round `low` down and `high` up, each to a step within which MIN_CATEGORY_SIZE participants lie."""
    scores, counts = _count_numeric_scores(candidates)

    def round_down(score: float, sign: int) -> float:
        if abs(score) >= UNSTATED_LIMIT_MAGNITUDE or score in candidates.scale.names:
            return score
        index = int(np.searchsorted(scores, score))
        neighbors = slice(max(index - MIN_CATEGORY_SIZE, 0), index + MIN_CATEGORY_SIZE)
        distances = np.repeat(np.abs(scores[neighbors] - score), np.minimum(counts[neighbors], MIN_CATEGORY_SIZE))
        radius = float(np.sort(distances)[:MIN_CATEGORY_SIZE][-1])
        if not radius:
            return score
        step = round_up_step(radius)
        rounded = sign * min(float(f"{math.floor(sign * score / step) * step:.15g}"), sign * score)
        # A scale of positive scores can be logarithmic, and its lower end has to stay positive.
        return rounded + 0.0 if rounded or scores[0] <= 0 else float(f"1e{math.floor(math.log10(score))}")

    return round_down(low, 1), round_down(high, -1)


def round_up_step(width: float) -> float:
    """Return the smallest of 1, 2 and 5 times a power of 10 that is at least `width`."""
    steps = (float(f"{multiplier}e{exponent}") for multiplier, exponent in _list_steps(10 * width, width))
    return min(step for step in steps if step >= width)


def _list_steps(largest: float, smallest: float) -> Iterator[tuple[int, int]]:
    """Yield the multiplier and the decimal exponent of each step, in descending order."""
    for exponent in range(math.floor(math.log10(largest)), math.floor(math.log10(smallest)) - 1, -1):
        for multiplier in STEP_MULTIPLIERS:
            yield multiplier, exponent


def _count_finite_scores(candidates: CutoffCandidates) -> tuple[Array, Array]:
    """Return the distinct finite scores in ascending order, and the number of participants at each."""
    sample, sign = candidates.sample, candidates.scale.sign
    finite = _find_finite_scores(sample)
    if _counts_clusters(sample):
        counts = np.bincount(sample.score_clusters[0], minlength=len(sample.scores))[finite]
    else:
        table = sample.unweighted_table
        counts = (table.cases[finite] + table.controls[finite]).astype(np.int64)
    return sample.scores[finite][::-sign] * sign, counts[::-sign]


def _find_finite_scores(sample: Sample) -> slice:
    return slice(sample.find_point(math.inf, inclusive=True), sample.find_point(-math.inf, inclusive=False))


def _counts_clusters(sample: Sample) -> bool:
    """With fewer clusters, such as four clinics, no threshold could have MIN_CATEGORY_SIZE on each side."""
    clusters = sample.design.clusters
    return clusters is not None and bool(clusters.max() + 1 >= 2 * MIN_CATEGORY_SIZE)


def _create_participant_counter(candidates: CutoffCandidates) -> Callable[[int, int], int]:
    """Return a function that counts the participants between two results of `_count_lower_scores`.

    It is exact up to MIN_CATEGORY_SIZE.
    """
    sample = candidates.sample
    if not _counts_clusters(sample):
        return lambda low, high: high - low
    score_indices, clusters = sample.score_clusters
    finite = _find_finite_scores(sample)
    clusters = clusters[slice(*np.searchsorted(score_indices, [finite.start, finite.stop]))][:: -candidates.scale.sign]

    def count_clusters(low: int, high: int) -> int:
        count = len(set(clusters[low:high][:PROBE_COUNT].tolist()))
        return count if count >= MIN_CATEGORY_SIZE else len(np.unique(clusters[low:high]))

    return count_clusters


def _count_numeric_scores(candidates: CutoffCandidates) -> tuple[Array, Array]:
    """Like `_count_finite_scores`, without the placeholder scores of results such as "Undetermined"."""
    scores, counts = _count_finite_scores(candidates)
    numeric = slice(*np.searchsorted(scores, [-UNSTATED_LIMIT_MAGNITUDE, UNSTATED_LIMIT_MAGNITUDE]))
    return scores[numeric], counts[numeric]


def _count_lower_scores(candidates: CutoffCandidates, thresholds: Sequence[float]) -> Array:
    """Return the number of participants on the lower side of each threshold."""
    scores, counts = _count_finite_scores(candidates)
    indices = np.searchsorted(scores, thresholds, candidates.scale.search_side)
    return np.concatenate([[0], np.cumsum(counts)])[indices]
