import datetime
import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from data_helpers import get_only_diagnostic, load_file_cohort
from helpers import make_frame

from rocreport.readers.files import read_sheet
from rocreport.readers.options import ReadOptions

FRAME = make_frame([3, 5, 6], [1, 2, 4])
TAGGED_FRAME = pd.DataFrame({"score": [3, "a", "b", 1, 2, 4], "dx": [1, 1, 1, 0, 0, "c"]})
TAGS = {"score": ["a", "b"], "dx": ["c"]}


def replace_bytes(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


def load_tagged_cohort(path, inconclusive, reference_inconclusive=(), **test):
    reference = {"column": "dx", "positive": 1, "inconclusive": list(reference_inconclusive)}
    return load_file_cohort(path, {"inconclusive": inconclusive, **test}, reference=reference)


@pytest.mark.parametrize("names", [("Indeterminate", "Unclear"), (".a", ".c"), (".A", ".C")])
def test_stata_tags_are_inconclusive_if_declared_and_otherwise_missing(tmp_path, names):
    labels = {"score": {"a": "Indeterminate"}, "dx": {"c": "Unclear"}}
    pyreadstat.write_dta(TAGGED_FRAME, tmp_path / "d.dta", missing_user_values=TAGS, variable_value_labels=labels)
    cohort = load_tagged_cohort(tmp_path / "d.dta", names[0], names[1:], inconclusive_as="positive")
    np.testing.assert_array_equal(cohort.scores[0].values, [3, np.inf, np.nan, 1, 2, 4])
    assert cohort.reference_inconclusive.tolist() == [False] * 5 + [True]
    cohort = load_tagged_cohort(tmp_path / "d.dta", [])
    np.testing.assert_array_equal(cohort.scores[0].values, [3, np.nan, np.nan, 1, 2, 4])
    assert cohort.design.is_control.tolist() == [False] * 3 + [True, True, False]


@pytest.mark.parametrize("tag", ["A", "_"])
def test_sas_tag_must_be_declared_as_a_tag(tmp_path, tag):
    path = tmp_path / "data.xpt"
    pyreadstat.write_xport(FRAME.assign(score=[3, np.nan, 6, 1, 2, 4], dx=[1, 1, 1, 0, 0, 0]), path)
    replace_bytes(path, b"." + bytes(7), tag.encode() + bytes(7))
    assert load_tagged_cohort(path, f".{tag}").scores[0].inconclusive.tolist() == [False, True] + [False] * 4
    diagnostic = get_only_diagnostic(load_tagged_cohort, path, "Indeterminate")
    assert (diagnostic.code, diagnostic.location.rows) == ("unlabeled-tag", (2,))
    assert not load_tagged_cohort(path, "Indeterminate", missing=f".{tag}").scores[0].inconclusive.any()


@pytest.mark.parametrize("name", ["Indeterminate", 98])
def test_spss_user_missing_value_can_be_inconclusive(tmp_path, name):
    pyreadstat.write_sav(
        FRAME.assign(score=[3, 98, 99, 1, 2, 4]),
        tmp_path / "data.sav",
        variable_value_labels={"score": {98: "Indeterminate"}},
        missing_ranges={"score": [{"lo": 90, "hi": float("inf")}]},
    )
    scores = load_file_cohort(tmp_path / "data.sav", {"inconclusive": name, "inconclusive_as": "negative"}).scores[0]
    np.testing.assert_array_equal(scores.values, [3, -np.inf, np.nan, 1, 2, 4])


def test_spss_weight_variable_must_be_settled(tmp_path):
    path = tmp_path / "data.sav"
    frame = pd.DataFrame({"note": ["x" * 20] * 6, **FRAME, "NumberOfPeople": [2, 8, 30, 40, 15, 5]})
    labels = {"variable_value_labels": {"score": {1: "low", 6: "very high"}}, "column_labels": {"dx": "Diagnosis"}}
    pyreadstat.write_sav(frame, path, note="Simulated", missing_ranges={"score": [{"lo": 90, "hi": 99}]}, **labels)
    content = bytearray(path.read_bytes())
    struct.pack_into("<i", content, 76, 6)  # `note` occupies three 8-byte slots
    path.write_bytes(content)
    diagnostic = get_only_diagnostic(load_file_cohort, path)
    assert diagnostic.message == 'the file was saved with its cases weighted by "NumberOfPeople" (WEIGHT BY).'
    assert load_file_cohort(path, data={"count": "NumberOfPeople"}).design.counts.sum() == 100
    assert load_file_cohort(path, data={"weight": "NumberOfPeople"}).design.weights.min() == 2 / 40
    assert load_file_cohort(path, data={"unweighted": True}).design.counts.sum() == 6


def test_portable_file_weight_variable_is_read(tmp_path):
    path = tmp_path / "data.por"
    pyreadstat.write_por(pd.DataFrame({"SCORE": [1.0, 2], "PEOPLE": [3.0, 4]}), path)
    assert read_sheet(path, None, None).layout.weight_variable is None
    text = "".join(path.read_text("latin_1").splitlines()).replace("70/5/SCORE", "66/PEOPLE70/5/SCORE")
    path.write_text("".join(f"{text[start : start + 80]:Z<80}\n" for start in range(0, len(text), 80)), "latin_1")
    assert read_sheet(path, None, None).layout.weight_variable == "PEOPLE"


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_invalid_byte_does_not_affect_other_text(tmp_path, suffix):
    path = tmp_path / f"data.{suffix}"
    getattr(pyreadstat, f"write_{suffix}")(
        pd.DataFrame({"größe": [1, 2, 3], "site": ["Łódź", "北京", "MXlaga"]}),
        path,
        column_labels={"site": "XXXXXXXX"},
        variable_value_labels={"größe": {1: "groß", 2: "groß XX!"}},
    )
    replace_bytes(path, b"XXXXXXXX", b"caf\xe9 cup")
    replace_bytes(path, b"MXlaga", b"M\xe1laga")
    replace_bytes(path, b" XX!", b" \xff!!")
    size_column, site_column = read_sheet(path, None, ["größe", "site"]).columns.values()
    assert site_column.list_texts() == ["Łódź", "北京", "Málaga"]
    assert size_column.value_labels == {"1": "groß", "2": "groß \ufffd!!"}


@pytest.mark.parametrize("writer", ["sav", "dta", "xport"])
def test_dates_and_times_are_converted(tmp_path, writer):
    path = tmp_path / f"data.{writer.replace('xport', 'xpt')}"
    moment = datetime.datetime(2024, 2, 29, 13, 5, 9)
    frame = pd.DataFrame({"day": [moment.date(), None], "moment": [moment, None], "time": [moment.time(), None]})
    getattr(pyreadstat, f"write_{writer}")(frame, path)
    cells = [column.list_texts() for column in read_sheet(path, None, None).columns.values()]
    assert cells == [["2024-02-29", ""], ["2024-02-29T13:05:09", ""], ["13:05:09", ""]]


def test_out_of_range_date_stays_a_number_and_can_be_user_missing(tmp_path):
    frame = pd.DataFrame({"visit": [86400, 9e12, -1e300, -99]})
    options = {"variable_format": {"visit": "DATE11"}, "missing_ranges": {"visit": [-99]}}
    pyreadstat.write_sav(frame, tmp_path / "data.sav", **options)
    column = read_sheet(tmp_path / "data.sav", None, None).columns["visit"]
    assert (column.list_texts()[0], column.numbers[1:3].tolist()) == ("1582-10-15", [9e12, -1e300])
    assert column.declared_missing.tolist() == [False, False, False, True]


def test_declared_encoding_overrides_the_files_own(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"site": ["XXXXXX"]}), path := tmp_path / "data.sav")
    replace_bytes(path, b"XXXXXX", "Москва".encode("cp1251"))
    assert read_sheet(path, None, None, ReadOptions(encoding="cp1251")).columns["site"].list_texts() == ["Москва"]
