import numpy as np
import pandas as pd
import pyreadstat
import pytest
from data_helpers import get_only_diagnostic, load_file_cohort

from rocreport.common.diagnostics import InvalidValueError


def write_sav(directory, columns, **metadata):
    pyreadstat.write_sav(pd.DataFrame(columns), str(directory / "data.sav"), **metadata)
    return directory / "data.sav"


@pytest.mark.parametrize("positive", [2, "depressed"])
def test_config_accepts_codes_and_value_labels(tmp_path, positive):
    path = write_sav(
        tmp_path,
        {"score": [0.7, 6, 0.1, 97, 98, 3], "dx": [2, 2, 1, 1, 2, 9]},
        variable_value_labels={"dx": {1: "Well", 2: "Depressed", 9: "Refused"}, "score": {98: "Invalid"}},
        missing_ranges={"score": [{"lo": 97, "hi": 99}], "dx": [9]},
    )
    cohort = load_file_cohort(path, {"inconclusive": "invalid"}, reference={"positive": positive})
    np.testing.assert_array_equal(cohort.scores[0].values, [0.7, 6, 0.1, np.nan, np.nan, 3])
    assert np.flatnonzero(cohort.scores[0].inconclusive).tolist() == [4]
    assert np.flatnonzero(cohort.design.is_case).tolist() == [0, 1, 4]
    assert np.flatnonzero(cohort.design.is_control).tolist() == [2, 3]


def test_value_that_is_a_code_and_a_label_requires_a_prefix(tmp_path):
    labels = {1: "0", 2: "1"}
    path = write_sav(tmp_path, {"score": [2, 1], "dx": [2, 1]}, variable_value_labels={"dx": labels, "score": labels})
    diagnostic = get_only_diagnostic(load_file_cohort, path, reference={"positive": 1})
    assert (diagnostic.code, diagnostic.key_path) == ("ambiguous-label", ("reference", "positive"))
    assert diagnostic.hint == "In the config, write `code 1` or `label 1`."
    assert load_file_cohort(path, reference={"positive": "code 1"}).design.is_case.tolist() == [False, True]
    cohort = load_file_cohort(path, reference={"positive": "label 1"})
    assert cohort.design.is_case.tolist() == [True, False]
    assert cohort.scores[0].scale.parse_cutoff("label 1") == 2
    with pytest.raises(InvalidValueError, match="both a code and the value label"):
        cohort.scores[0].scale.parse_cutoff("1")


def test_score_labeled_as_missing_must_be_declared(tmp_path):
    columns = {"score": [3, 4, 1, -1], "dx": ["ill", "ill", "well", "well"]}
    path = write_sav(tmp_path, columns, variable_value_labels={"score": {-1: "Refused"}})
    diagnostic = get_only_diagnostic(load_file_cohort, path)
    assert (diagnostic.code, diagnostic.location.rows) == ("undeclared-missing-code", (4,))
    np.testing.assert_array_equal(load_file_cohort(path, {"missing": "refused"}).scores[0].values, [3, 4, 1, np.nan])
