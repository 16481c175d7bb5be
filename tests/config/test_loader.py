import pytest
from helpers import capture_error_text, write_study

from rocreport.study import load_study


def test_extends_merges_sections_and_resolves_paths_from_the_declaring_file(tmp_path):
    write_study(tmp_path / "base", extra="intervals: {seed: 4, level: 0.9}\nprevalence: [0.1, 0.2]")
    (tmp_path / "derived.yaml").write_text("extends: base/study.yaml\nintervals: {seed: 5}\nprevalence: 0.3")
    study = load_study(tmp_path / "derived.yaml")
    assert (study.intervals.seed, study.intervals.level, study.prevalence) == (5, 0.9, (0.3,))
    assert study.list_input_files() == [
        tmp_path / name for name in ("derived.yaml", "base/study.yaml", "base/study.csv")
    ]


def test_mapping_can_extend_a_file_and_is_not_modified(tmp_path):
    config = {"extends": write_study(tmp_path), "title": "Derived"}
    study = load_study(config)
    assert (study.title, study.tests[0].column, list(config)) == ("Derived", "score", ["extends", "title"])


@pytest.mark.parametrize(
    ("extra", "code", "text"),
    [
        ("extends: study.yaml", "circular-extends", "circular `extends`: study.yaml -> study.yaml."),
        ("extends: [a.yaml, b.yaml]", "invalid-type", "expected one file name"),
        ("extends: absent.yaml", "file-not-found", "absent.yaml"),
    ],
)
def test_invalid_extends_is_located(assert_single_error, extra, code, text):
    assert_single_error(code, "5, extends", text, extra=extra)


def test_extends_chain_has_a_limit(tmp_path):
    for index in range(20):
        (tmp_path / f"{index}.yaml").write_text(f"extends: {index + 1}.yaml")
    assert "exceeds the limit of 12 base configs" in capture_error_text(load_study, tmp_path / "0.yaml")


def test_error_is_located_in_the_file_that_supplies_the_value(tmp_path):
    write_study(tmp_path, extra="intervals: {seed: x}")
    (tmp_path / "derived.yaml").write_text("extends: study.yaml\ntests:\n  - column: other\nintervals: {level: 0.9}")
    lines = capture_error_text(load_study, tmp_path / "derived.yaml").replace(f"{tmp_path}/", "").splitlines()
    assert [line.partition(":")[0] for line in lines] == [
        "derived.yaml, line 3, tests[1].direction",
        "study.yaml, line 5, intervals.seed",
    ]
