import numpy as np
import pytest
from helpers import capture_error_text, make_config, simulate_frame
from pytest import approx

import rocreport


def test_second_sample_uses_the_cutoffs_unchanged(tmp_path):
    second = simulate_frame(2, tests=["total", "other"])
    second.to_csv(tmp_path / "second.csv", index=False)
    tests = [{"column": "total", "same_as": "score"}, {"column": "other", "direction": "higher"}]
    config = make_config(
        {"cutoffs": {"exploratory": "youden"}}, second_sample={"data": tmp_path / "second.csv", "tests": tests}
    )
    results = rocreport.analyze(config, simulate_frame(1))
    first, validation = results.tests[0], results.second_sample.tests[0]
    assert (validation.cutoffs[0].value, validation.cutoffs[0].rules) == (first.cutoffs[0].value, ())
    assert validation.cutoffs[0].tp == (second.total[second.dx == "ill"] >= first.cutoffs[0].value).sum()
    assert results.second_sample.pairs[0].difference.se == approx(np.hypot(first.auc.se, validation.auc.se))
    assert results.second_sample.validated == ("total",)


@pytest.mark.parametrize(
    ("test", "expected_text"),
    [
        ({"column": "y", "direction": "higher", "range": [10, 0]}, "the lower bound exceeds the upper bound"),
        ({"column": "y", "direction": "higher", "levels": ["low"]}, "levels"),
        ({"column": "score", "unit": "mmol/L"}, "Convert these scores to mg/dL"),
    ],
)
def test_second_sample_tests_are_validated(test, expected_text):
    config = make_config({"unit": "mg/dL"}, second_sample={"data": "b.csv", "tests": test})
    assert expected_text in capture_error_text(rocreport.analyze, config, simulate_frame())
