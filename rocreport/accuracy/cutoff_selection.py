"""Selection of a test's reported cutoffs: configured values, the results of rules, or evenly spaced defaults."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from rocreport.accuracy.cutoff_candidates import CutoffCandidates, format_score
from rocreport.accuracy.score_pooling import (
    MAX_DISCLOSED_TIE_COUNT,
    ScorePooling,
    build_score_pooling,
    select_central_threshold,
    select_separated_thresholds,
    thin_thresholds,
)
from rocreport.cohort.scores import Scores
from rocreport.common.diagnostics import Diagnostic, InputError, InvalidValueError, KeyPath, raise_diagnostics
from rocreport.config.index_test import CutoffChoice
from rocreport.config.study import BaseStudy
from rocreport.stats.rules import Rule, find_optimal_points
from rocreport.stats.sample import Sample

STATUS_PRECEDENCE = ("prespecified", "exploratory", "tabulated")
DEFAULT_CUTOFF_SEGMENT_COUNT = 25  # default cutoffs are the roundest thresholds at about this resolution
RULE_HINT = "The rules are youden, closest, cost, {min_sensitivity: 0.9} and {min_specificity: 0.9}."


@dataclass(frozen=True, kw_only=True)
class SelectedCutoff:
    score: float
    status: str
    featured: bool
    rank: int  # the index in the order of the config
    is_default: bool = False  # neither the config nor a rule gave it
    tied_scores_by_rule: frozendict[Rule, tuple[float, ...]] = frozendict()  # has each rule that selected `score`


@dataclass(frozen=True, kw_only=True)
class CutoffSelection:
    cutoffs: tuple[SelectedCutoff, ...] = ()  # in ascending order of score
    main_score: float | None = None
    band_edges: tuple[float, ...] = ()  # in ascending order of signed score
    zone_edges: tuple[float, float] | None = None  # the rule-out and rule-in cutoffs
    unmet_rules: tuple[Rule, ...] = ()
    pooling: ScorePooling | None = None  # None if every observed score may be published

    def to_fixed_cutoffs(self) -> CutoffSelection:
        """Return only the cutoffs, without their rules, to be applied unchanged to other participants."""
        cutoffs = tuple(replace(cutoff, tied_scores_by_rule=frozendict()) for cutoff in self.cutoffs)
        return CutoffSelection(cutoffs=cutoffs, main_score=self.main_score)

    def restrict_to_subsamples(self, candidates: CutoffCandidates, subsamples: Sequence[Sample]) -> CutoffSelection:
        """Return the fixed cutoffs, without the default cutoffs and thresholds that isolate a few of any subsample.

        `subsamples` partition the sample of `candidates`. They share one selection, because the counts that are
        withheld for one of them would equal the total minus those of the others.
        """
        selection = self.to_fixed_cutoffs()
        if not self.pooling:
            return selection
        ordered_thresholds = [*self._default_scores, *self.pooling.thresholds]
        thresholds = select_separated_thresholds(candidates, ordered_thresholds, self.pooling.fixed_scores, subsamples)
        return selection._apply_pooling(replace(self.pooling, thresholds=tuple(thresholds)))

    def adapt_to_sample(self, candidates: CutoffCandidates) -> CutoffSelection:
        """Return the selection for another sample, without the default cutoffs that isolate a few of its rows."""
        fixed_scores = [cutoff.score for cutoff in self.cutoffs if cutoff.featured or not cutoff.is_default]
        pooling = build_score_pooling(candidates, fixed_scores, self._default_scores)
        return self._apply_pooling(pooling) if pooling else self

    @property
    def _default_scores(self) -> list[float]:
        return [cutoff.score for cutoff in self.cutoffs if cutoff.is_default]

    def _apply_pooling(self, pooling: ScorePooling) -> CutoffSelection:
        allowed_scores = {*pooling.fixed_scores, *pooling.thresholds}
        cutoffs = tuple(cutoff for cutoff in self.cutoffs if cutoff.score in allowed_scores)
        return replace(self, cutoffs=cutoffs, pooling=pooling)


@dataclass(kw_only=True)
class _CutoffCollector:
    """Resolves config entries to scores and accumulates them. A method returns None if an entry has no score."""

    study: BaseStudy
    key_path: KeyPath
    candidates: CutoffCandidates
    diagnostics: list[Diagnostic]
    statuses: dict[float, str] = field(default_factory=dict)
    rules: dict[float, dict[Rule, tuple[float, ...]]] = field(default_factory=dict)
    unmet_rules: list[Rule] = field(default_factory=list)

    def parse_value(self, text: str, *keys: str) -> float | None:
        try:
            return self.candidates.scale.parse_cutoff(text)
        except InvalidValueError as error:
            hint = f"{error.hint} {RULE_HINT}".lstrip() if keys[-1] == "exploratory" else error.hint
            self.diagnostics.append(
                self.study.create_diagnostic("invalid-cutoff", (*self.key_path, *keys), error.message, hint)
            )
            return None

    def add_value(self, text: str, key: str) -> float | None:
        """`key` is the key under `cutoffs` that holds `text`."""
        score = self.parse_value(text, "cutoffs", key)
        if score is not None:
            self._set_status(score, key if key in STATUS_PRECEDENCE else "tabulated")
        return score

    def add_choice(self, choice: CutoffChoice, key: str) -> float | None:
        if not choice.rule:
            return self.add_value(choice.value or "", key)
        rule, sample = _build_rule(self.study, choice.rule, choice.target), self.candidates.sample
        points = find_optimal_points(
            rule, sample.table, self.candidates.points, has_integer_counts=not sample.design.weighted
        )
        if not points:
            self.unmet_rules.append(rule)
            return None
        score, *tied_scores = self.candidates.get_scores(np.array(points)).tolist()
        self.rules.setdefault(score, {})[rule] = tuple(sorted(tied_scores))
        self._set_status(score, "exploratory")
        return score

    def _set_status(self, score: float, status: str) -> None:
        self.statuses[score] = min(self.statuses.get(score, status), status, key=STATUS_PRECEDENCE.index)


def select_cutoffs(
    study: BaseStudy, scores: Scores, sample: Sample, key_path: KeyPath, default_count: int
) -> CutoffSelection:
    """`key_path` locates the test in the config. Up to `default_count` cutoffs are tabulated if it specifies none."""
    test, candidates = scores.test, CutoffCandidates(sample=sample, scale=scores.scale)
    collector = _CutoffCollector(
        study=study,
        key_path=key_path,
        candidates=candidates,
        diagnostics=list(_check_ambiguous_lists(study, sample, key_path)),
    )
    for entry in test.cutoffs.prespecified:
        collector.add_value(entry.value, "prespecified")
    for choice in test.cutoffs.exploratory:
        collector.add_choice(choice, "exploratory")
    rule_out = collector.add_choice(test.cutoffs.rule_out, "rule_out") if test.cutoffs.rule_out else None
    rule_in = collector.add_choice(test.cutoffs.rule_in, "rule_in") if test.cutoffs.rule_in else None
    for text in test.cutoffs.tabulated:
        collector.add_value(text, "tabulated")
    band_edges = {edge for text in test.bands if (edge := collector.parse_value(text, "bands")) is not None}
    raise_diagnostics(collector.diagnostics)

    zone_edges = None if rule_out is None or rule_in is None else (rule_out, rule_in)
    if zone_edges and collector.rules.keys().isdisjoint(zone_edges):
        _check_zone_order(study, scores, key_path, *zone_edges)
    disclosed_ties = [
        score
        for rules in collector.rules.values()
        for ties in rules.values()
        for score in ties[:MAX_DISCLOSED_TIE_COUNT]
    ]
    pooling = build_score_pooling(candidates, [*collector.statuses, *disclosed_ties, *sorted(band_edges)])
    if (binary_cutoff := scores.binary_cutoff) is not None:
        pooling, default_scores = None, [binary_cutoff]
    else:
        default_scores = _select_default_scores(candidates, pooling, default_count)
    statuses = collector.statuses or dict.fromkeys(default_scores, "tabulated")
    has_two_scores = scores.is_binary or bool(np.isfinite(sample.scores).sum() == 2)
    cutoffs = [
        SelectedCutoff(
            score=score,
            status=status,
            featured=status != "tabulated" or (has_two_scores and score in default_scores),
            rank=rank,
            is_default=not collector.statuses,
            tied_scores_by_rule=frozendict(collector.rules.get(score, {})),
        )
        for rank, (score, status) in enumerate(statuses.items())
    ]
    return CutoffSelection(
        cutoffs=tuple(sorted(cutoffs, key=lambda cutoff: cutoff.score)),
        main_score=next((cutoff.score for cutoff in cutoffs if cutoff.featured), None),
        band_edges=tuple(sorted(band_edges, key=lambda edge: test.sign * edge)),
        zone_edges=zone_edges,
        unmet_rules=tuple(dict.fromkeys(collector.unmet_rules)),
        pooling=pooling,
    )


def _select_default_scores(candidates: CutoffCandidates, pooling: ScorePooling | None, max_count: int) -> list[float]:
    if not pooling:
        return candidates.select_spaced_scores(max_count)
    thresholds = thin_thresholds(candidates, pooling.thresholds, DEFAULT_CUTOFF_SEGMENT_COUNT)
    # The table of cutoffs needs a row even if the sample is too small for any threshold of `pooling`.
    return (
        candidates.select_spaced_thresholds(thresholds, max_count)
        or list(pooling.fixed_scores[:max_count])
        or [select_central_threshold(candidates)]
    )


def _build_rule(study: BaseStudy, name: str, target: float) -> Rule:
    if name != "cost" or not study.costs:
        return Rule(name=name, target=target)
    prevalence, miss_cost, false_alarm_cost = (
        Fraction(repr(value)) for value in (study.prevalence[0], study.costs.miss, study.costs.false_alarm)
    )
    total_cost = prevalence * miss_cost + (1 - prevalence) * false_alarm_cost
    return Rule(name=name, miss_weight=prevalence * miss_cost / total_cost)


def _check_zone_order(study: BaseStudy, scores: Scores, key_path: KeyPath, rule_out: float, rule_in: float) -> None:
    test = scores.test
    if test.sign * rule_out >= test.sign * rule_in:
        rule_in_text, rule_out_text = (format_score(scores.scale, score) for score in (rule_in, rule_out))
        raise InputError(
            study.create_diagnostic(
                "reversed-cutoffs",
                (*key_path, "cutoffs", "rule_out"),
                f"with `direction: {test.direction}`, rule_in ({rule_in_text}) must be {test.direction} than "
                f"rule_out ({rule_out_text}).",
                "Swap the two values, or correct `direction`.",
            )
        )


def _check_ambiguous_lists(study: BaseStudy, sample: Sample, key_path: KeyPath) -> Iterator[Diagnostic]:
    """YAML parses [0,5] as two cutoffs, but with non-integer scores it can be 0.5 with a decimal comma."""
    for path, text in study.source.find_ambiguous_lists(key_path).items():
        if path[0] not in ("cutoffs", "bands"):
            continue
        finite_scores = sample.scores[np.isfinite(sample.scores)]
        if (finite_scores != np.round(finite_scores)).any() or _is_implausible_list(text):
            yield study.create_diagnostic(
                "ambiguous-list",
                (*key_path, *path),
                f"{text} is ambiguous: a comma can separate cutoffs or be part of one number.",
                "Use a decimal point, as in [0.5], or a space after each comma, as in [0, 5].",
            )


def _is_implausible_list(text: str) -> bool:
    """Return whether `text` has a descending pair, as in [7,5], or a leading zero, as in [1,000]."""
    return any(int(left) >= int(right) or right.startswith("0") for left, right in re.findall(r"(\d+),(\d+)", text))
