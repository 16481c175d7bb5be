import numpy as np
import pytest

from rocreport.cohort.missing_code_detection import find_undeclared_codes

QUESTIONNAIRE_SCORES = [*range(28)] * 3


@pytest.mark.parametrize(
    ("scores", "expected_codes"),
    [
        ([*QUESTIONNAIRE_SCORES, -100, *[-99] * 5], {-99}),
        ([*QUESTIONNAIRE_SCORES, 94, *[99] * 5], {99}),
        ([*QUESTIONNAIRE_SCORES, 666, 999, 999], {666, 999}),
        ([*QUESTIONNAIRE_SCORES, -7, -7, -8, -9], {-9, -7}),
        ([*range(81), *[99] * 5], {99}),
        ([*[1, 2, 3, 4, 5] * 5, 8, 9], {8, 9}),
        ([*range(100, 4000, 41), *[999] * 12], {999}),
        ([97, 98, 99, 100] * 8, set()),
        ([*range(10, 30), *range(90, 101)], set()),
        ([*range(-2, 10)] * 4, set()),
        ([*range(-12, 10)] * 2, set()),
        ([*range(11)] * 4, set()),
        ([*range(30), 99, 150, 270, 500], set()),
    ],
)
def test_codes_are_distinguished_from_real_scores(scores, expected_codes):
    values = np.array(scores, float)
    assert set(values[find_undeclared_codes(values)]) == expected_codes
