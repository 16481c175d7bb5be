import numpy as np
import pandas as pd
import pytest
from data_helpers import get_only_diagnostic, load_frame_cohort
from helpers import make_frame

FRAME = make_frame([3, 5, 6], [1, 2, 4])
DATE_COLUMNS = {"index_date": "tested", "reference_date": "verified"}


def format_site_csv(*sites):
    return "score,dx,site\n" + "".join(
        f"1,{'well' if index % 2 else 'ill'},{site}\n" for index, site in enumerate(sites)
    )


@pytest.mark.parametrize(
    ("sites", "levels", "expected_levels", "expected_indices"),
    [
        pytest.param(["NA", "S10", "S2", "s2 ", ""], [], ["NA", "S2", "S10"], [0, 2, 1, 1, -1], id="named sites"),
        pytest.param(
            ["1.1", "1.10", "NA", "2.0", "2"], [], ["1.1", "1.10", "2"], [0, 1, -1, 2, 2], id="numbered sites"
        ),
        pytest.param(["a", "b", "a"], ["b", "a"], ["b", "a"], [1, 0, 1], id="declared order"),
    ],
)
def test_grouping_variable_levels(load_csv, sites, levels, expected_levels, expected_indices):
    (variable,) = load_csv(format_site_csv(*sites), subgroups={"column": "site", "levels": levels}).variables.values()
    assert (variable.levels, variable.values.tolist()) == (expected_levels, expected_indices)


@pytest.mark.parametrize(
    ("sites", "levels", "code", "key_path"),
    [
        (range(101), [], "too-many-levels", ("subgroups", 0)),
        ("ab", ["a", "c"], "level-not-found", ("subgroups", 0, "levels")),
        ("12", ["1", "2", "1.0"], "duplicate-level", ("subgroups", 0, "levels")),
        ("abc", ["a", "b"], "unknown-level", ("subgroups", 0, "levels")),
    ],
)
def test_invalid_grouping_variable_is_rejected(load_csv, sites, levels, code, key_path):
    diagnostic = get_only_diagnostic(load_csv, format_site_csv(*sites), subgroups={"column": "site", "levels": levels})
    assert (diagnostic.code, diagnostic.key_path, diagnostic.location.column) == (code, key_path, "site")


def test_characteristics_and_the_interval_between_dates_are_read():
    frame = FRAME.assign(
        sex=[*"FMFFM", ""],
        age=[20, 30, 70, 40, 50, np.nan],
        tested=pd.Timestamp("2026-03-01"),
        verified=[f"2026-03-0{day}" for day in "123459"],
    )
    participants = {"characteristics": ["sex", {"column": "age", "type": "number"}], "interval": DATE_COLUMNS}
    sex, age, interval = load_frame_cohort(frame, participants=participants).characteristics
    assert (sex.name, sex.variable.levels, sex.variable.values.tolist()) == ("sex", ["F", "M"], [0, 1, 0, 0, 1, -1])
    np.testing.assert_array_equal(age.variable.values, frame.age)
    assert (interval.role, interval.variable.values.tolist()) == ("interval", [0, 1, 2, 3, 4, 8])


@pytest.mark.parametrize(("distinct_count", "is_numeric"), [(6, False), (7, True)])
def test_characteristic_type_is_inferred_from_the_distinct_count(load_csv, distinct_count, is_numeric):
    cohort = load_csv(format_site_csv(*range(distinct_count)), participants={"characteristics": "site"})
    assert (cohort.characteristics[0].variable.levels is None) == is_numeric


@pytest.mark.parametrize(
    ("cells", "data", "code"),
    [
        ([*range(20, 30), "old"], {}, "invalid-number"),
        ([*range(20, 30), 999], {}, "undeclared-missing-code"),
        ([f"c{index}" for index in range(31)], {}, "too-many-categories"),
        ("ab", {"id": "site"}, "identifier-as-characteristic"),
    ],
)
def test_invalid_characteristic_is_rejected(load_csv, cells, data, code):
    participants = {"characteristics": "site"}
    diagnostic = get_only_diagnostic(load_csv, format_site_csv(*cells), data=data, participants=participants)
    assert (diagnostic.code, diagnostic.location.column) == (code, "site")


def test_ambiguous_date_is_rejected():
    frame = FRAME.assign(tested="2026/01/01", verified="01/02/2026")
    diagnostic = get_only_diagnostic(load_frame_cohort, frame, participants={"interval": DATE_COLUMNS})
    assert (diagnostic.code, diagnostic.location.column) == ("invalid-date", "verified")
