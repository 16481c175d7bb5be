import pandas as pd
import pyreadstat
import pytest
from helpers import (
    DATA_DIRECTORY,
    PHQ9,
    make_config,
    simulate_frame,
)
from verification_helpers import AGREEMENT, run_script
from workbook_helpers import index_cells, write_workbook

from rocreport.writers.r_script.syntax import to_r_literal

# A title, decimal commas, censored and missing values, and a heading that resembles R code.
IRREGULAR_CSV = (
    'Étude;\n\n"Größe "");stop(""";dx\n<0,5;well\n1.200,5;Ill \n3,5;ill\n-99;ill\nvoid;well\n2;well\n0,7;ill\n4;\n'
)


@pytest.mark.parametrize("variant", ["phq9", "wide", "irregular", "xlsx", "sav", "weights", "verification"])
def test_script_agrees_with_proc(tmp_path, variant):
    frame, file = simulate_frame(), tmp_path / "d.csv"
    cutoffs = {"cutoffs": {"exploratory": "youden", "tabulated": 0.7}}
    frame.assign(dx=frame.dx.where((frame.score > 0) | (frame.index % 2 == 0))).to_csv(file, index=False)
    if variant == "phq9":
        config, file = PHQ9, DATA_DIRECTORY / "phq9.csv"
    elif variant == "wide":
        file = DATA_DIRECTORY / "dose_grouped_wide.csv"
        config = {
            "data": {"file": file, "case_count": "lives", "control_count": "dies"},
            "tests": {"column": "dose", "direction": "lower", "inclusive": False},
        }
    elif variant == "irregular":
        file.write_bytes(IRREGULAR_CSV.encode("cp1252"))
        test = {"column": 'Größe ");stop("', "missing": -99, "inconclusive": "void", "inconclusive_as": "positive"}
        config = make_config(test | cutoffs, data=file)
    elif variant == "xlsx":
        frame.assign(score=frame.site).to_excel(file := tmp_path / "d.xlsx", startrow=2, startcol=1)
        config = make_config({"levels": ["C", "A", "B"]}, data=file)
    elif variant == "sav":
        pyreadstat.write_sav(
            frame.assign(dx=(frame.dx == "ill") + 1),
            str(file := tmp_path / "d.sav"),
            variable_value_labels={"dx": {1: "well", 2: "ill"}},
            missing_ranges={"score": [0.1]},
        )
        config = make_config(cutoffs, data=file)
    else:
        design = {"design": {"verification": 0.1}} if variant == "verification" else {}
        config = make_config(cutoffs, data={"file": file, "weight": None if design else "w"}, **design)
    process = run_script(config, file, tmp_path)
    assert AGREEMENT in process.stdout, process.stdout + process.stderr


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_script_ranks_limit_words_and_reads_full_width_digits(tmp_path, direction):
    file = tmp_path / "d.csv"
    rows = [
        "２０．５,ill,２",
        "25,ill,1",
        "No Ct,ill,1",
        "ND,ill,1",
        "30,well,1",
        "no ct,well,3",
        "#REF!,well,1",
        "0,well,1",
    ]
    file.write_text("\n".join(["score,dx,n", *rows]))
    cutoffs = {"exploratory": "youden", "tabulated": [25, 40]}
    test = {"direction": direction, "above_limit": ["No Ct", 0], "below_limit": "ND", "cutoffs": cutoffs}
    process = run_script(make_config(test, data={"file": file, "count": "n"}), file, tmp_path)
    assert AGREEMENT in process.stdout, process.stdout + process.stderr


def test_script_fails_on_modified_data(tmp_path):
    (tmp_path / "other.csv").write_text((DATA_DIRECTORY / "phq9.csv").read_text().replace("2,22,1,1", "2,2,1,1"))
    process = run_script(PHQ9, tmp_path / "other.csv", tmp_path)
    assert process.returncode == 1 and "DIFFERS" in process.stdout


@pytest.mark.parametrize(("separator", "count", "weight"), [(",", "1.200", '"1,200.5"'), (";", "1,200", "1.200,5")])
def test_script_reads_counts_and_weights_with_the_reports_decimal_mark(tmp_path, separator, count, weight):
    lines = ["score dx n w", f"1 well {count} 2", f"3 well 40 {weight}", "2 ill 30 1", "4 ill 50 3"]
    (file := tmp_path / "d.csv").write_text("\n".join(lines).replace(" ", separator))
    process = run_script(
        make_config(data={"file": file, "count": "n", "weight": "w"}, intervals={"replicates": 50}), file, tmp_path
    )
    assert AGREEMENT in process.stdout, process.stdout + process.stderr


def test_r_literals_are_ascii_and_escaped():
    values = ('é"\\\n', 2.0, 0.25, True, None, float("nan"))
    assert to_r_literal(values) == r'c("\U{e9}\U{22}\U{5c}\U{a}", 2, 0.25, TRUE, NA, NA)'


SCRIPT_ROWS = [(3, "ill"), (5, "ill"), (6, "ill"), (1, "zdrów ł"), (2, "zdrów ł"), (4, "zdrów ł")]


@pytest.mark.parametrize(
    ("header", "row_template", "data"),
    [
        ("Łódź\nscore;dx", "{1};{2}", {"encoding": "cp1250"}),
        ("score;dx", "{1};{2}", {"encoding": "iso8859_2"}),
        ("score;dx", "{1};{2}", {"encoding": "utf-16-le"}),
        ('score,dx\n"How often,\nif ever?",Result\n\n0,ill,pilot', "{1},{2}", {"skip_rows": [2, 4]}),
        ('"note" "score" "dx"', r'"{0}" "2\" lump" {1} "{2}"', {}),
        ('"note"\t"score"\t"dx"', '"{0}"\t"2\\" lump"\t{1}\t"{2}"', {}),
        ("id,Markers,,dx\n,other,score,", "{0},7,{1},{2}", {}),
    ],
)
def test_script_reads_the_same_rows_and_columns(tmp_path, header, row_template, data):
    lines = [header, *(row_template.format(number, *row) for number, row in enumerate(SCRIPT_ROWS, 1))]
    (file := tmp_path / "d.csv").write_text("\n".join(lines), data.get("encoding", "utf-8"))
    process = run_script(make_config(data={"file": file, **data}), file, tmp_path)
    assert AGREEMENT in process.stdout, process.stdout + process.stderr


def test_script_skips_the_rows_of_a_workbook(tmp_path):
    simulate_frame().to_excel(file := tmp_path / "d.xlsx", startrow=2)
    process = run_script(make_config(data={"file": file, "skip_rows": [1, 4, 9]}), file, tmp_path)
    assert AGREEMENT in process.stdout, process.stdout + process.stderr


def test_script_counts_inconclusive_tagged_values(tmp_path):
    frame = pd.DataFrame({"score": [3, "a", "b", 6, 1, "a", 4, 5], "dx": [1, 1, 1, 1, 0, 0, 0, "c"]})
    pyreadstat.write_dta(frame, file := tmp_path / "d.dta", missing_user_values={"score": ["a", "b"], "dx": ["c"]})
    test = {"inconclusive": ".a", "inconclusive_as": "positive", "cutoffs": {"prespecified": 4}}
    reference = {"column": "dx", "positive": 1, "inconclusive": ".c", "inconclusive_as": "negative"}
    process = run_script(make_config(test, data=file, reference=reference), file, tmp_path)
    assert process.returncode == 0, process.stdout + process.stderr


def test_script_reads_merged_headings_and_ignores_a_distant_cell(tmp_path):
    rows = [["dx", "PHQ-9"], [None, "items", "score"], ["ill", 9, 3], ["ill", 9, 5], ["well", 9, 1], ["well", 9, 4]]
    cells = index_cells(rows) | {(20_000, 16_383): "x"}
    file = write_workbook(tmp_path / "d.xlsx", cells, merged_ranges=[(0, 0, 1, 0), (0, 1, 0, 2)])
    process = run_script(make_config(data=file), file, tmp_path)
    assert process.returncode == 0, process.stdout + process.stderr


def test_script_reads_an_spss_file_with_an_invalid_byte(tmp_path):
    frame = pd.DataFrame({"größe": [3, 5, 1, 4], "dx": ["病", "病", "健康", "健康"]})
    pyreadstat.write_sav(frame, file := tmp_path / "d.sav", column_labels={"dx": "XXXXXXXX"})
    file.write_bytes(file.read_bytes().replace(b"XXXXXXXX", b"caf\xe9 cup"))
    config = make_config({"column": "größe"}, data=file, reference={"column": "dx", "positive": "病"})
    process = run_script(config, file, tmp_path)
    assert process.returncode == 0, process.stdout + process.stderr


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
def test_script_reads_quotation_marks_inside_unquoted_cells(tmp_path, delimiter):
    rows = ['size 5"_score_dx', '2" é_3_ill', '"a ""b""\nc"_5_ill', 'x_4_<1" deep', 'x_1_<1" deep', 'y_6_"ill"']
    (file := tmp_path / "d.csv").write_text("\n".join(rows).replace("_", delimiter), encoding="utf-8")
    process = run_script(make_config(data=file), file, tmp_path)
    assert AGREEMENT in process.stdout, process.stdout + process.stderr


@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
def test_script_fills_vertically_merged_cells(tmp_path, suffix):
    rows = [["Title"], ["dx", "score"], ["ill", 3], [None, 9], [None, 5], [None, 2], ["well", 1], [None, 4], [None]]
    merged_ranges = [(2, 0, 5, 0), (6, 0, 8, 0), (7, 1, 8, 1)]
    file = write_workbook(tmp_path / f"d.{suffix}", index_cells(rows), merged_ranges=merged_ranges)
    process = run_script(make_config(data={"file": file, "skip_rows": [4]}), file, tmp_path)
    assert AGREEMENT in process.stdout, process.stdout + process.stderr
