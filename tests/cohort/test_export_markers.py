import numpy as np
import pytest
from data_helpers import format_score_csv, get_only_diagnostic

MARKERS = ["#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#NULL!", "#NV", "#WERT!", "#¡DIV/0!", "#¿NOMBRE?"]
MARKERS += ["#N/D", "#Н/Д", "#ДЕЛ/0!", "Err:502", ".a", ".z", ".B", "._"]


@pytest.mark.parametrize("marker", MARKERS)
def test_marker_is_missing_in_every_kind_of_column(load_csv, marker):
    content = f"score,dx,age,site\n1,ill,30,A\n2,well,40,B\n{marker},{marker},{marker},{marker}\n"
    participants = {"characteristics": [{"column": "age", "type": "number"}, "site"]}
    cohort = load_csv(content, participants=participants)
    age, site = (characteristic.variable for characteristic in cohort.characteristics)
    assert np.isnan([cohort.scores[0].values[2], age.values[2]]).all() and not cohort.design.verified[2]
    assert (site.levels, site.values[2]) == (["A", "B"], -1)


@pytest.mark.parametrize("test", [{}, {"levels": ["no", "yes"]}])
def test_marker_is_missing_among_grades(load_csv, test):
    values = load_csv(format_score_csv("yes", "no", "#REF!"), test).scores[0].values
    np.testing.assert_array_equal(values, [1, 0, np.nan])


def test_marker_that_the_config_names_is_a_value(load_csv):
    content = "score,dx\n1,ill\n2,#N/A\n.a,ill\n.b,ill\n"
    cohort = load_csv(content, {"inconclusive": ".a"}, reference={"negative": "#N/A"})
    assert cohort.scores[0].inconclusive.tolist() == [False, False, True, False]
    assert cohort.design.is_control.tolist() == [False, True, False, False]


@pytest.mark.parametrize("cell", ["#####", "#12", "#left", ".ab"])
def test_similar_text_is_not_missing(load_csv, cell):
    assert get_only_diagnostic(load_csv, format_score_csv(1, 2, cell)).code == "invalid-number"
