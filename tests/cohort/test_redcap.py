import io

import pandas as pd
import pyreadstat
import pytest
from data_helpers import get_only_diagnostic, load_file_cohort, load_frame_cohort
from helpers import list_warning_codes, make_config

import rocreport

RAW_HEADER = "record_id,redcap_repeat_instrument,redcap_repeat_instance,score,dx,drug\n"
LABEL_HEADER = "Record ID,Repeat Instrument,Repeat Instance,score,dx,drug\n"
ROWS = "1,,,3,ill,\n1,meds,1,,,a\n1,meds,2,,,b\n2,,,5,ill,\n3,,,,,\n3,meds,1,,,a\n4,,,1,well,\n4,meds,1,,,c\n"
EVENTS = "record_id,redcap_event_name,score,dx\n1,base,3,ill\n1,month_6,{0},{1}\n2,base,1,well\n3,base,,\n3,month_6,,\n"


@pytest.mark.parametrize("header", [RAW_HEADER, LABEL_HEADER])
@pytest.mark.parametrize("has_id", [False, True])
def test_repeat_rows_are_not_participants(load_csv, header, has_id):
    cohort = load_csv(header + ROWS, data={"id": header.split(",")[0]} if has_id else {})
    assert cohort.sheet.row_numbers.tolist() == [2, 5, 6, 8]
    assert cohort.sheet.layout.redcap_rows == (3, 4, 7, 9)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "sav", "parquet", "frame"])
def test_repeat_rows_are_skipped_in_every_format(tmp_path, suffix):
    frame, path = pd.read_csv(io.StringIO(RAW_HEADER + ROWS)), tmp_path / f"data.{suffix}"
    writers = {
        "csv": lambda: frame.to_csv(path, index=False, na_rep="NA"),
        "xlsx": lambda: frame.to_excel(path, index=False),
        "sav": lambda: pyreadstat.write_sav(frame, str(path)),
        "parquet": lambda: frame.to_parquet(path),
        "frame": lambda: None,
    }
    writers[suffix]()
    cohort = load_frame_cohort(frame) if suffix == "frame" else load_file_cohort(path)
    assert cohort.design.is_case.tolist() == [True, True, False, False]


def test_skipped_rows_give_a_warning():
    results = rocreport.analyze(make_config(), pd.read_csv(io.StringIO(RAW_HEADER + ROWS)))
    assert "redcap-rows-skipped" in list_warning_codes(results)
    assert results.flow.total == 4


def test_record_with_only_repeat_rows_is_one_participant(load_csv):
    assert load_csv(RAW_HEADER + ROWS + "5,meds,1,,,a\n5,meds,2,,,b").sheet.row_numbers.tolist() == [2, 5, 6, 8, 10]


def test_events_without_a_result_are_not_participants(load_csv):
    assert load_csv(EVENTS.format("", "")).sheet.row_numbers.tolist() == [2, 4, 5]


@pytest.mark.parametrize("cells", [(4, "ill"), (4, ""), ("", "ill")])
def test_record_with_several_results_requires_clusters(load_csv, cells):
    diagnostic = get_only_diagnostic(load_csv, EVENTS.format(*cells))
    assert (diagnostic.code, diagnostic.location.rows) == ("repeated-record", (2, 3))
    assert load_csv(EVENTS.format(*cells), data={"cluster": "record_id"}).design.clusters.tolist() == [0, 0, 1, 2]


def test_repeats_with_results_require_a_record_id(load_csv):
    content = "redcap_repeat_instance,score,dx\n1,3,ill\n2,4,ill\n1,1,well"
    assert get_only_diagnostic(load_csv, content).code == "repeated-record"


def test_column_is_not_discarded_with_the_skipped_rows(load_csv):
    diagnostic = get_only_diagnostic(load_csv, RAW_HEADER + ROWS, subgroups="drug")
    assert (diagnostic.code, diagnostic.location.column) == ("split-record", "drug")
