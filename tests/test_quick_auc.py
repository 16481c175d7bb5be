import numpy as np
import pandas as pd
import pytest
from data_helpers import get_only_diagnostic

import rocreport


@pytest.mark.parametrize("convert", [list, iter, pd.Series, lambda scores: np.array(scores, np.float32)])
def test_any_iterable_of_numbers_gives_the_mann_whitney_estimate(convert):
    # The case 0.7 ties with one control and exceeds the other, and the case 2 exceeds both.
    assert rocreport.auc(convert([0.7, 2]), [0.1, 0.7]).estimate == 3.5 / 4


@pytest.mark.parametrize(
    ("arguments", "code", "expected_start"),
    [
        (
            {"method": "delongg"},
            "unknown-method",
            'method: "delongg" is not an interval method. Did you mean "delong"?',
        ),
        ({"level": 95}, "invalid-level", "level: 95 is not between 0 and 1."),
        ({"cases": ["high"]}, "invalid-number", "cases: the scores must be numbers."),
        ({"controls": []}, "invalid-shape", "controls: the scores must be a one-dimensional sequence"),
        ({"cases": [1, np.nan]}, "nonfinite-score", "cases: the score at index 1 is missing or infinite."),
    ],
)
def test_invalid_argument_is_named(arguments, code, expected_start):
    diagnostic = get_only_diagnostic(rocreport.auc, **{"cases": [2, 3], "controls": [1, 2]} | arguments)
    assert diagnostic.code == code
    assert str(diagnostic).startswith(expected_start)
