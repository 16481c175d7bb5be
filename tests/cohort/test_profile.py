import pytest
from data_helpers import format_score_csv, write_data_file

from rocreport.cohort.profile import profile_column
from rocreport.readers.files import read_sheet


@pytest.mark.parametrize(
    ("cells", "kind", "summary", "unexpected_values"),
    [
        (["present", "absent", "Absent", "absent", ""], "yes/no", "absent (3), present (1); 1 missing", []),
        (["yes", "no"], "yes/no", "no (1), yes (1)", []),
        ([*range(8), -99, "void", "<0"], "numbers", "numbers from -99 to 7; also void, <0", ["-99", "void"]),
        ([f"{value}%" for value in range(8)], "percentages", "numbers from 0 to 7", []),
        (["1,234", *range(7)], "numbers", "numbers from 0 to 1234", []),
        ([f"id{index}" for index in range(300)], "text", "text, 300 different values", []),
    ],
)
def test_profile_describes_the_column(tmp_path, cells, kind, summary, unexpected_values):
    sheet = read_sheet(write_data_file(tmp_path, format_score_csv(*cells)), None, ["score"])
    profile = profile_column(sheet, sheet.columns["score"])
    assert (profile.kind, profile.summary, profile.unexpected_values) == (kind, summary, unexpected_values)
