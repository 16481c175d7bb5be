import pandas as pd
import pytest
from helpers import analyze_scores, capture_error_text, make_config, make_frame
from pytest import approx

import rocreport

COMPLETE_ROWS = [(5, "ill"), (6, "ill"), (1, "ill"), (2, "well"), (1, "well"), (7, "well")]
INCOMPLETE_ROWS = [(None, "ill"), ("void", "well"), (8, None), (0, "unsure"), (None, None)]


def analyze_incomplete_data(**test_keys):
    test = {"inconclusive": "void", "cutoffs": {"prespecified": 4}, **test_keys}
    frame = pd.DataFrame(COMPLETE_ROWS + INCOMPLETE_ROWS, columns=["score", "dx"])
    return rocreport.analyze(make_config(test, reference={"inconclusive": "unsure"}), frame)


def test_flow_counts_every_participant():
    results = analyze_incomplete_data()
    test = results.tests[0]
    assert (test.n_cases, test.n_controls, test.n_missing, test.n_inconclusive) == (3, 3, 3, 2)
    assert results.flow.counts == {
        "negative": {"present": 1, "absent": 2, "inconclusive": 1, "missing": 0},
        "positive": {"present": 2, "absent": 1, "inconclusive": 0, "missing": 1},
        "inconclusive": {"present": 0, "absent": 1, "inconclusive": 0, "missing": 0},
        "missing": {"present": 1, "absent": 0, "inconclusive": 0, "missing": 1},
    }


@pytest.mark.parametrize(("inconclusive_as", "expected_fp"), [("positive", 2), ("negative", 1)])
def test_inconclusive_results_are_counted_as_configured(inconclusive_as, expected_fp):
    test = analyze_incomplete_data(inconclusive_as=inconclusive_as).tests[0]
    assert (test.n_controls, test.cutoffs[0].fp) == (4, expected_fp)


def test_bounds_cover_every_imputation_of_excluded_results():
    bounds = analyze_incomplete_data().tests[0].cutoffs[0].bounds
    assert (bounds.sensitivity, bounds.specificity) == (approx((2 / 6, 5 / 6)), approx((2 / 6, 5 / 6)))


def test_bounds_are_weighted_and_require_every_weight():
    frame = make_frame([5, 1, None], [1, 5], w=[1, 2, 3, 4, 5])
    frame.loc[5] = 5, None, 6
    config = make_config({"cutoffs": {"prespecified": 3}}, data={"weight": "w"})
    bounds = rocreport.analyze(config, frame).tests[0].cutoffs[0].bounds
    assert (*bounds.sensitivity, *bounds.specificity) == approx((1 / 6, 10 / 12, 4 / 15, 4 / 9))
    frame.loc[5, "w"] = None
    assert rocreport.analyze(config, frame).tests[0].cutoffs[0].bounds is None


@pytest.mark.parametrize(
    ("flow_keys", "expected_text"),
    [
        ({}, "10 screened - 3 excluded - 0 not tested = 7, but the participant count in the data file is 4"),
        (
            {"eligible": 4},
            "flow.eligible: the counts are inconsistent: 10 screened - 3 excluded = 7, but `eligible` is 4",
        ),
    ],
)
def test_inconsistent_screening_counts_are_rejected(flow_keys, expected_text):
    flow = {"screened": 10, "excluded": {"Too young": 3}, **flow_keys}
    assert expected_text in capture_error_text(analyze_scores, [3, 5], [1, 4], flow=flow)
