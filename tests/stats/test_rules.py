from fractions import Fraction

import numpy as np
import pytest
from helpers import analyze_scores, simulate_scores
from pytest import approx

# Each maps sensitivity and specificity to the value to maximize, or to None if the rule's constraint is not met.
OBJECTIVES = {
    "youden": lambda sensitivity, specificity: sensitivity + specificity,
    "closest": lambda sensitivity, specificity: -((1 - sensitivity) ** 2) - (1 - specificity) ** 2,
    "cost": lambda sensitivity, specificity: -2 * 3 * (1 - sensitivity) - 8 * (1 - specificity),
    "min_sensitivity": lambda sensitivity, specificity: specificity if sensitivity >= Fraction(8, 10) else None,
    "min_specificity": lambda sensitivity, specificity: sensitivity if specificity >= Fraction(9, 10) else None,
}
RULES = ["youden", "closest", "cost", {"min_sensitivity": 0.8}, {"min_specificity": 0.9}]


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("inclusive", [True, False])
def test_rules_match_an_exhaustive_search(seed, direction, inclusive):
    sign = 1 if direction == "higher" else -1
    cases, controls = (sign * scores for scores in simulate_scores(seed))
    compare = np.greater_equal if inclusive else np.greater

    def compute_accuracy(cutoff):
        tp, fp = (int(compare(sign * scores, sign * cutoff).sum()) for scores in (cases, controls))
        return Fraction(tp, len(cases)), 1 - Fraction(fp, len(controls))

    test = {"direction": direction, "inclusive": inclusive, "range": [-999, 999], "cutoffs": {"exploratory": RULES}}
    results = analyze_scores(cases, controls, test, prevalence=0.2, costs={"miss": 3}, intervals={"replicates": 50})
    cutoffs = results.tests[0].cutoffs
    selected = {rule.rule: (cutoff.value, rule) for cutoff in cutoffs for rule in cutoff.rules}
    accuracies = {score: compute_accuracy(score) for score in sorted({*cases, *controls})}
    for name, compute_objective in OBJECTIVES.items():
        objectives = {score: compute_objective(*accuracy) for score, accuracy in accuracies.items()}
        maximum = max((value for value in objectives.values() if value is not None), default=None)
        if maximum is None:
            assert name not in selected
            continue
        optimal_scores = [score for score, value in objectives.items() if value == maximum]
        expected_score = max(optimal_scores, key=accuracies.get)
        tied_scores = tuple(score for score in optimal_scores if score != expected_score)
        score, rule = selected[name]
        assert (score, rule.n_tied) == (expected_score, len(tied_scores))
        assert rule.tied_with == (tied_scores[:2] if results.tests[0].scores_pooled else tied_scores)
    for cutoff in cutoffs:
        assert (Fraction(cutoff.tp, len(cases)), Fraction(cutoff.tn, len(controls))) == accuracies[cutoff.value]


def test_optimism_matches_a_naive_bootstrap():
    rng = np.random.default_rng(4)
    cases, controls = rng.normal(1, size=25), rng.normal(size=40)
    optimisms = []
    for _ in range(3000):
        drawn_cases, drawn_controls = rng.choice(cases, 25), rng.choice(controls, 40)
        scores = np.unique([*drawn_cases, *drawn_controls])
        tp, fp = ((drawn >= scores[:, None]).sum(axis=1) for drawn in (drawn_cases, drawn_controls))
        score = scores[(40 * tp - 25 * fp).argmax()]
        optimisms.append(
            [
                (drawn_cases >= score).mean() - (cases >= score).mean(),
                (drawn_controls < score).mean() - (controls < score).mean(),
            ]
        )
    results = analyze_scores(cases, controls, {"cutoffs": {"exploratory": "youden"}}, intervals={"replicates": 6000})
    cutoff = results.tests[0].cutoffs[0]
    corrected = cutoff.rules[0].corrected
    optimism = cutoff.sensitivity.estimate - corrected.sensitivity, cutoff.specificity.estimate - corrected.specificity
    assert optimism == approx(np.mean(optimisms, axis=0), abs=0.006)
