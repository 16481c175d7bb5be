"""verify.R repeats the preparation. All data are simulated."""

import random
import subprocess

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from helpers import find_program, make_config, require_pdf_support, simulate_frame
from verification_helpers import AGREEMENT, compare_prepared_columns, render_script, run_script, verify_study

import rocreport

ROW_COUNT = 40
NUMBERS = ["0", "0.1", "0.2", "0.3", "0.7", "1", "2.1", "2.5", "-1.5", "3", "7", "", "NA", "-99"]
DATES = ["2000-02-29", "2001-02-28", "2001-03-01", "2018/02/28", "2020-02-29 14:05", ""]


def write_csv(path, frame, **options):
    frame.to_csv(path, index=False, **options)
    return path


def simulate_cells(rng, **values_by_name):
    columns = {name: rng.choices(values, k=ROW_COUNT) for name, values in values_by_name.items()}
    return simulate_frame(size=ROW_COUNT)[["score", "dx"]].assign(**columns)


def generate_number(rng, depth):
    if depth == 0:
        return rng.choice(["a", "b", "`c (mg/L)`", "a", "0.1", "3", "(-2)"])
    x, y, condition = generate_number(rng, depth - 1), generate_number(rng, depth - 1), generate_condition(rng, 0)
    return rng.choice(
        [
            *(f"({x} {operator} {y})" for operator in ("+", "-", "*", "/")),
            *(f"{name}({x})" for name in ("log", "log2", "log10", "sqrt", "abs", "round", "-")),
            *(f"{name}({x}, {y}, b)" for name in ("min", "max", "sum", "mean", "coalesce")),
            *(f"{name}_between(start, end)" for name in ("days", "years")),
            *(
                "(a ** b)",
                "exp(b)",
                f"round({x}, 1)",
                f"if_else({condition}, {x}, {y})",
                f"((not ({condition})) + {x})",
            ),
        ]
    )


def generate_condition(rng, depth):
    if depth == 0:
        return rng.choice(
            [
                *('site == "north"', 'site in ["STRASSE", "south"]', 'site != "1"', "site == other", "not flag"),
                *("flag == true", "a in [0.1, 7]", "a not in [3]", "is_missing(a)", "is_missing(site)", "a == b"),
                *("`c (mg/L)` < 0.2", "`c (mg/L)` >= 7", "`c (mg/L)` == 0.2", "is_missing(`c (mg/L)`)"),
                *("start < end", 'start >= "2001-03-01"', 'grade == "2"', "is_missing(grade)", "0.1 < a <= 2.5"),
            ]
        )
    p, q = generate_condition(rng, depth - 1), generate_condition(rng, depth - 1)
    comparison = f"{generate_number(rng, depth)} {rng.choice(['<', '<=', '==', '!='])} a"
    return rng.choice([f"({p}) and ({q})", f"({p}) or ({q})", f"not ({p})", comparison, comparison])


@pytest.mark.parametrize("seed", range(2))
def test_random_expressions_give_the_same_cells(tmp_path, seed):
    rng = random.Random(seed)
    labels = ["North", "north ", "South", "Straße", "TRUE", "1.0", "", "NA"]
    frame = simulate_cells(
        rng, a=NUMBERS, b=NUMBERS, site=labels, other=labels[:4], flag=["Yes", "no", "1", "FALSE", ""], start=DATES
    )
    frame = frame.assign(end=rng.choices(DATES, k=ROW_COUNT), grade=rng.choices(["1", "2", "2a", ""], k=ROW_COUNT))
    frame["c (mg/L)"] = rng.choices(["<0.2", "0.2", "0.7", "3", ">7", "7", ""], k=ROW_COUNT)
    derive = {f"n{index}": f"{generate_number(rng, 2)} + 0 * score" for index in range(30)}
    derive |= {f"c{index}": generate_condition(rng, index % 3) for index in range(40)}
    derive |= {
        "group": 'if_else(c1, "Case A", coalesce(site, "none"))',
        "is_case_a": 'GROUP == "case a" or c2 == "Yes"',
        "latest": "max(start, end)",
        "ratio": "a / b",
    }
    columns = [{"column": "c (mg/L)", "below_limit_as": ["limit", "sqrt2"][seed % 2], "above_limit_as": "limit"}]
    file = write_csv(tmp_path / "d.csv", frame)
    config = make_config(data={"file": file, "missing": -99, "columns": columns}, derive=derive)
    assert "NOT CHECKED" not in compare_prepared_columns(config, tmp_path, file)


@pytest.mark.parametrize(("seed", "keep"), list(enumerate(["first", "last", "min", "max", "mean"])))
def test_random_long_exports_give_the_same_table(tmp_path, seed, keep):
    rng = random.Random(seed)
    values = ["0,5", "1,25", "2", "3,1", "7", "", "-99", *([] if keep == "mean" else ["<0,5", ">7"])]
    rows = [
        (rng.choice([f"P{number}", f"p{number} "]), rng.choice(["CRP", "crp", "PCT", "Hb"]), rng.choice(values), visit)
        for number in range(ROW_COUNT)
        for visit in rng.choices([1, 1, 1, 2, ""], k=rng.randint(1, 7))
    ]
    rng.shuffle(rows)
    frame = pd.DataFrame(rows, columns=["patient", "analyte", "result", "visit"])
    times = pd.date_range("2026-01-01", periods=len(frame), freq="97min").astype(str)
    frame["drawn"] = rng.sample(list(times if seed % 2 else range(len(frame))), len(frame))
    file = write_csv(tmp_path / "lab.csv", frame, sep=";")
    charts = simulate_cells(rng, age=[17, 30, 64.5, 80, None]).assign(mrn=[f"P{n + 3}" for n in range(ROW_COUNT)])
    charts.to_excel(chart_file := tmp_path / "charts.xlsx", index=False, startrow=1)
    data = {
        "file": file,
        "id": "patient",
        "columns": [{"column": "patient", "exact": False}],
        "missing": -99,
        "decimal": "comma",
        "select": "visit == 1",
        "pivot": {"names": "analyte", "values": "result"},
        "collapse": {"keep": keep} | ({"order": "drawn"} if keep in ("first", "last") else {}),
        "join": [{"file": chart_file, "by": "patient", "id": "mrn"}],
    }
    tests = [{"column": name, "direction": "higher"} for name in ("CRP", "PCT")]
    config = make_config(data=data, exclude=[{"where": "age < 18", "reason": "minors"}]) | {"tests": tests}
    output = compare_prepared_columns(config, tmp_path, file, chart_file)
    usage = run_script(config, file, tmp_path).stderr
    assert "DATA_FILE_2: data.join[1], with the columns mrn, " in usage
    assert "rows without a match in data.join[1]" in output and "NOT CHECKED" not in output


def test_scales_and_exclusions_are_repeated_with_their_counts(tmp_path):
    rng = random.Random(1)
    answers, points = ["Never", "often", "Often", "Sometimes", ""], [0, 1, 2, 3, 9]
    frame = simulate_cells(rng, q1=answers, q2=answers, q3=answers, r1=points, r2=points, n=[1, 2, 3])
    frame = frame.assign(age=[17, 16, "", *[40] * (ROW_COUNT - 3)], n=[2, 3, *frame.n[2:-1], 4])
    frame.loc[[1, ROW_COUNT - 1], "dx"] = "bipolar"
    file = write_csv(tmp_path / "d.csv", frame)
    file.write_text(file.read_text().replace("\n", "\nQuestion,Interview,a,b,c,d,e,f,g\n,,,,,,,,\n", 1))
    config = make_config(
        {"column": "Mood"},
        data={"file": file, "skip_rows": 2, "count": "n"},
        reference={"exclude": "bipolar"},
        scales={
            "mood": {"items": "q1..q3", "codes": {"Never": 0, "Sometimes": 1, "Often": 2}, "min_answered": 2},
            "sleep": {"items": ["r1", "r2"], "range": [0, 3], "missing": 9, "reverse": "r2", "score": "mean"},
        },
        exclude=[{"where": "age < 18", "reason": "minors"}],
    )
    output = compare_prepared_columns(config, tmp_path, file)
    assert "ok      excluded: minors - recomputed: 5 - reported: 5" in output
    assert "ok      excluded: bipolar - recomputed: 4 - reported: 4" in output
    assert "ok      mood alpha" in output and "ok      sleep alpha" in output


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_only_the_range_of_cells_is_read(tmp_path, suffix):
    table = [["dx", "score", "age"], *simulate_frame(size=20).assign(age=range(10, 30))[["dx", "score", "age"]].values]
    rows = [
        ["Title", *[""] * 4],
        *(["score", *row, "note"] for row in table),
        ["x", "", "", "", "note"],
        [0, "ill", 1, 1, 1],
    ]
    frame, file = pd.DataFrame(rows), tmp_path / f"d.{suffix}"
    getattr(frame, "to_csv" if suffix == "csv" else "to_excel")(file, header=False, index=False)
    config = make_config(
        data={"file": file, "cells": "B2:D23"}, exclude=[{"where": "is_missing(age) or age < 12", "reason": "young"}]
    )
    assert "ok      excluded: young - recomputed: 2 - reported: 2" in verify_study(config, file, tmp_path)


@pytest.mark.parametrize("suffix", ["sav", "dta", "xlsx"])
def test_typed_files_supply_dates_labels_and_missing_values(tmp_path, suffix):
    frame = simulate_cells(random.Random(2), sex=[1, 2, 2, 9], x=[0.1, 0.7, 2.1, np.nan])
    frame["born"] = pd.date_range("2000-01-01", periods=ROW_COUNT, freq="100D")
    file, labels = tmp_path / f"d.{suffix}", {"sex": {1: "male", 2: "female"}}
    if suffix == "sav":
        pyreadstat.write_sav(frame, file, variable_value_labels=labels, missing_ranges={"sex": [9]})
    elif suffix == "dta":
        frame.astype({"x": "float32"}).to_stata(file, write_index=False, value_labels=labels)
    else:
        frame.assign(sex=frame.sex.map(labels["sex"])).to_excel(file, index=False)
    derive = {"age": 'years_between(born, "2020-01-01")', "is_female": 'sex == "Female"', "tenfold": "x / 0.1"}
    config = make_config(data={"file": file, "missing": 9}, derive=derive)
    config["exclude"] = [
        {"where": where, "reason": f"rule {index}"}
        for index, where in enumerate(["age < 11", "is_female and tenfold == 7", "is_missing(is_female)"])
    ]
    verify_study(config, file, tmp_path)
    assert "0.6999999880" not in (tmp_path / "verify.R").read_text()


def test_every_sample_and_variant_is_checked(tmp_path):
    frame = simulate_frame(size=90, tests=("score", "other")).assign(split=["dev"] * 60 + ["int"] * 30)
    frame = frame.assign(died=np.arange(90) % 4 == 0, abx=["yes", "no", "no", "", "no"] * 18)
    file, external_file = write_csv(tmp_path / "d.csv", frame), write_csv(tmp_path / "e.csv", simulate_frame(5, 30))
    config = make_config(
        {"column": "double", "cutoffs": {"prespecified": 1}},
        data={"file": file, "select": 'split == "dev"'},
        derive={"double": "2 * score"},
        second_sample={"name": "the internal set", "data": {"select": 'split == "int"'}},
        further_samples=[{"name": "the external set", "data": {"file": external_file}}],
        outcomes=[{"reference": {"column": "died", "positive": True, "condition": "death"}}],
        sensitivity_analyses=[{"name": "Without antibiotics", "exclude": [{"where": 'abx == "yes"'}]}],
    )
    lines = verify_study(config, file, tmp_path, external_file)
    headings = ["the main sample", "death", "Without antibiotics", "the internal set", "the external set"]
    assert [line[3:] for line in lines if line.startswith("== ")] == headings
    assert sum(line.startswith("ok      double AUC") for line in lines) == len(headings)

    process = run_script(config, file, tmp_path)
    assert process.returncode == 0 and "NOT CHECKED the external set - DATA_FILE_2 was not given" in process.stdout
    assert process.stdout.splitlines()[-2:] == ["The check is incomplete: see the lines marked NOT CHECKED.", AGREEMENT]


def test_a_variant_has_its_own_verification_weights(tmp_path):
    frame = simulate_frame(tests=("score", "other")).assign(died=np.arange(120) % 3 // 2)
    is_verified = (frame.score > 0) | (frame.index % 2 == 0)
    file = write_csv(
        tmp_path / "d.csv", frame.assign(dx=frame.dx.where(is_verified), died=frame.died.where(is_verified))
    )
    outcome = {"column": "died", "positive": 1, "condition": "death"}
    config = make_config(
        data=file,
        design={"verification": 0.1},
        intervals={"replicates": 50},
        outcomes=[{"reference": outcome, "tests": [{"column": "other", "direction": "lower"}]}],
        sensitivity_analyses=[{"name": "Without site A", "exclude": [{"where": 'site == "A"'}]}],
    )
    verify_study(config, file, tmp_path)


@pytest.mark.parametrize("method", ["wilson", "exact", "jeffreys"])
def test_a_table_of_counts_needs_no_file(tmp_path, method):
    config = {"data": {"counts": {"tp": 118, "fp": 0, "fn": 29, "tn": 689}}, "intervals": {"proportion": method}}
    process = run_script(config, None, tmp_path)
    assert process.returncode == 0 and "NOT CHECKED the 2 x 2 table" in process.stdout, process.stdout + process.stderr
    suffix = "" if method == "jeffreys" else " and its confidence limits"
    assert f"ok      sensitivity{suffix} - recomputed: 0.8027210884" in process.stdout


def test_counts_against_a_comparator_are_checked_as_agreement(tmp_path):
    config = {
        "data": {"counts": {"tp": 28, "fp": 4, "fn": 2, "tn": 66}},
        "reference": {"type": "comparator"},
        "tests": [{"minimum": {"ppa": 0.8}}],
    }
    process = run_script(config, None, tmp_path)
    assert process.returncode == 0 and "sensitivity" not in process.stdout, process.stdout + process.stderr
    assert "ok      ppa and its confidence limits" in process.stdout and "ok      kappa" in process.stdout


def test_a_blinded_submission_repeats_the_preparation_without_the_name(tmp_path):
    frame = simulate_frame(size=30).assign(site=["Kowalczyk Clinic"] * 10 + ["Harbor"] * 20)
    file = write_csv(tmp_path / "d.csv", frame.rename(columns={"score": "Kowalczyk index"}))
    config = make_config(
        {"column": "double"},
        data=file,
        authors=[{"name": "Ada Kowalczyk"}],
        reference={"column": "is_ill", "positive": True},
        derive={"double": "2 * `Kowalczyk index`", "is_ill": 'dx == "ill"'},
        exclude=[{"where": 'site == "Kowalczyk Clinic"', "reason": "seen at the Kowalczyk Clinic"}],
    )
    require_pdf_support()
    rocreport.submit(config, tmp_path / "out", blind=True)
    script = tmp_path / "out/verify.R"
    assert "kowalczyk" not in script.read_text().lower()
    process = subprocess.run([find_program("Rscript"), script, file], capture_output=True, text=True)
    assert AGREEMENT in process.stdout and "recomputed: 10 - reported: 10" in process.stdout, process.stderr


def test_a_changed_cell_changes_an_exclusion_count(tmp_path):
    frame = simulate_frame(size=20).assign(age=range(10, 30))
    config = make_config(data=write_csv(tmp_path / "d.csv", frame), exclude=[{"where": "age < 12", "reason": "young"}])
    process = run_script(config, write_csv(tmp_path / "other.csv", frame.assign(age=range(11, 31))), tmp_path)
    assert process.returncode == 1 and "DIFFERS excluded: young - recomputed: 1 - reported: 2" in process.stdout
    assert AGREEMENT not in process.stdout


def test_user_text_stays_text(tmp_path):
    text = "x\"); file.create('created'); #\\ {{ 1 }} é"
    frame = simulate_frame(size=30).assign(**{text: [f"it's {text}".replace('"', "")] * 10 + ["b"] * 20})
    file = write_csv(tmp_path / "d.csv", frame)
    config = make_config(
        {"column": f"new {text}"},
        data=file,
        derive={f"new {text}": "score * 2"},
        exclude=[{"where": f'`{text}` == "{frame[text][0]}"', "reason": text}],
        sensitivity_analyses=[{"name": f"\n{text}", "exclude": [{"where": "score > 1"}]}],
    )
    assert f"ok      excluded: {text} - recomputed: 10 - reported: 10" in verify_study(config, file, tmp_path)
    assert not (tmp_path / "created").exists() and str(tmp_path) not in (tmp_path / "verify.R").read_text()


@pytest.mark.parametrize("data", [{"id": "mrn"}, {}])
def test_identifiers_in_a_rule_are_replaced_by_row_indices(tmp_path, data):
    file = write_csv(tmp_path / "d.csv", simulate_frame(size=20).assign(mrn=range(770_100, 770_120)))
    rule = {"where": "mrn in [770103, 770104, 770110] or score > 100", "reason": "consent withdrawn"}
    process = run_script(make_config(data={"file": file, **data}, exclude=[rule]), file, tmp_path)
    assert process.returncode == 0 and "NOT CHECKED a comparison in exclude[1]" in process.stdout
    script = (tmp_path / "verify.R").read_text()
    assert "7701" not in script and "mark_rows(data, c(4:5, 11), c())" in script


def test_redcap_rows_are_not_counted_as_exclusions(tmp_path):
    frame = simulate_frame(size=12)[["score", "dx"]].assign(age=range(10, 22))
    frame.insert(0, "redcap_repeat_instrument", "")
    frame.insert(0, "record_id", range(1, 13))
    repeats = frame.assign(redcap_repeat_instrument="drugs", score=None, dx=None, age=None)
    file = write_csv(tmp_path / "d.csv", pd.concat([frame, repeats[:5]]).sort_values("record_id", kind="stable"))
    config = make_config(data=file, exclude=[{"where": "is_missing(age) or age < 12", "reason": "young"}])
    output = run_script(config, file, tmp_path).stdout
    assert "ok      excluded: young - recomputed: 2 " in output and "NOT CHECKED the removal of REDCap rows" in output


def test_a_sample_that_cannot_be_repeated_is_never_reported_as_checked(tmp_path):
    frame = simulate_frame(size=12).assign(patient=[f"P{number}" for number in range(12)])
    file = write_csv(tmp_path / "d.csv", frame[["patient", "score"]])
    chart_file = write_csv(tmp_path / "charts.csv", frame[["patient", "dx"]].replace("P1", "Ｐ１"))
    config = make_config(data={"file": file, "join": [{"file": chart_file, "by": "patient"}]})
    process = run_script(config, file, tmp_path, chart_file)
    assert process.stdout.startswith("NOT CHECKED the main sample - one identifier is spelled")
    assert process.returncode == 1 and AGREEMENT not in process.stdout


def test_a_plain_script_has_no_preparation_functions(tmp_path):
    script = render_script(make_config(data=write_csv(tmp_path / "d.csv", simulate_frame())))
    assert len(script.splitlines()) <= 76 and "report_omission" not in script and "round_significant" not in script
