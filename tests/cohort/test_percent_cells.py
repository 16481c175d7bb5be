import pytest
from data_helpers import get_only_diagnostic, load_file_cohort
from helpers import capture_error_text, make_config
from workbook_helpers import SUFFIXES, Percent, index_cells, write_workbook

import rocreport


@pytest.fixture(params=SUFFIXES)
def write_scores(request, tmp_path):
    def write_file(*scores):
        rows = [[index, score, "well" if index % 2 else "ill"] for index, score in enumerate(scores)]
        return write_workbook(tmp_path / f"data.{request.param}", index_cells([["id", "score", "dx"], *rows]))

    return write_file


@pytest.mark.parametrize("test", [{}, {"unit": "%"}])
@pytest.mark.parametrize(
    "scores", [(60, Percent(0.45), 30, 20), (Percent(0.45), 60, Percent(0.3), Percent(0.2)), (0.6, Percent(0.45), 0.3)]
)
def test_partly_formatted_column_is_rejected(write_scores, scores, test):
    diagnostic = get_only_diagnostic(load_file_cohort, write_scores(*scores), test)
    assert (diagnostic.code, diagnostic.location.rows) == ("mixed-percentages", (3,))
    assert "45% is stored as 0.45" in diagnostic.message


def test_zeros_and_missing_codes_need_no_percent_format(write_scores):
    file = write_scores(Percent(0.45), 0, Percent(0.3), Percent(0.2), -99)
    assert load_file_cohort(file, {"missing": -99}).scores[0].values[:4].tolist() == [0.45, 0, 0.3, 0.2]


def test_percent_unit_rejects_formatted_cells_above_100_percent(write_scores):
    diagnostic = get_only_diagnostic(load_file_cohort, write_scores(Percent(1.5), Percent(0.8)), {"unit": "%"})
    assert diagnostic.code == "ambiguous-percentage"


def test_characteristic_is_checked(write_scores):
    file = write_scores(60, Percent(0.45), 30, 20)
    participants = {"characteristics": [{"column": "score", "type": "number"}]}
    config = make_config({"column": "id"}, data=file, participants=participants)
    assert "may mix two scales" in capture_error_text(rocreport.analyze, config)
