import os
import subprocess

import pytest
from helpers import COMMAND, DATA_DIRECTORY, run_cli
from pexpect.fdpexpect import fdspawn

import rocreport
from rocreport.cli.main import main

ROWS = [f"{index},{index % 11},{('low', 'mid', 'high')[index % 3]},{('No', 'Yes')[index % 2]}" for index in range(30)]
DATA_TEXT = "\n".join(
    ["Clinic export,2026", "nr,total: all #1,grade,mdd", *ROWS, "30,-99,low,Yes", "31,4,low,Unsure", ""]
)
REFERENCE_OPTIONS = [
    "--reference",
    "mdd",
    "--positive",
    "yes",
    "--negative",
    "no",
    "--inconclusive",
    "unsure",
    "--missing=-99",
]


@pytest.fixture
def study_directory(tmp_path):
    (tmp_path / "d.csv").write_text(DATA_TEXT)
    return tmp_path


def test_options_write_a_valid_config_without_overwriting(study_directory):
    arguments = ["init", "d.csv", *REFERENCE_OPTIONS, "--test", "total: all #1=lower", "--cutoff", "total: all #1=5"]
    process = run_cli(*arguments, cwd=study_directory, input="")
    assert process.returncode == 0 and "No (15), Unsure (1), Yes (16)" in process.stdout
    test = rocreport.analyze(study_directory / "d.yaml").tests[0]
    assert (test.direction, test.n_cases, test.n_missing, test.cutoffs[0].value) == ("lower", 15, 1, 5)
    assert "# Who was eligible? (STARD 6)" in (study_directory / "d.yaml").read_text()
    assert "Still to supply: 28 of 34" in run_cli("check", study_directory / "d.yaml").stdout
    second_process = run_cli(*arguments, cwd=study_directory, input="")
    assert second_process.returncode == 2 and "already exists" in second_process.stderr


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        (["--reference", "mdd", "--test", "grade=higher"], "--positive"),
        ([*REFERENCE_OPTIONS, "--test", "nr"], "higher or lower"),
    ],
)
def test_positive_value_and_direction_are_never_inferred(study_directory, arguments, expected_text):
    process = run_cli("init", "d.csv", *arguments, cwd=study_directory, input="")
    assert process.returncode == 2 and expected_text in process.stderr and not (study_directory / "d.yaml").exists()


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        (["--test", "grad=higher"], '--test: "grad" is not among'),
        (["--test", "nr=up"], '--test: "up" is not among "higher", "lower".'),
        (
            ["--test", "nr=higher", "--cutoff", "5"],
            '--cutoff: "5" does not start with a test\'s column. Write nr=VALUE.',
        ),
    ],
)
def test_invalid_option_is_named(study_directory, capsys, arguments, expected_error):
    assert main(["init", str(study_directory / "d.csv"), *REFERENCE_OPTIONS, *arguments]) == 2
    assert capsys.readouterr().err.startswith(expected_error)


def test_config_is_retained_if_its_data_are_invalid(study_directory, capsys):
    assert main(["init", str(study_directory / "d.csv"), *REFERENCE_OPTIONS, "--test", "grade=higher"]) == 2
    assert capsys.readouterr().err.startswith("It cannot be built yet.")
    assert "  - column: grade\n" in (study_directory / "d.yaml").read_text()


def test_case_and_control_counts_replace_the_reference_column(tmp_path):
    options = ["--case-count", "dies", "--control-count", "lives", "--test", "dose=higher"]
    data_file = DATA_DIRECTORY / "dose_grouped_wide.csv"
    assert main(["init", str(data_file), "--out", str(tmp_path / "s.yaml"), *options]) == 0
    assert rocreport.analyze(tmp_path / "s.yaml").tests[0].auc.estimate == pytest.approx(0.846834)


def test_value_for_no_result_is_not_written_as_negative(tmp_path, capsys):
    (tmp_path / "d.csv").write_text("dx,score\nill,5\nill,6\npending,1\npending,2\n")
    options = ["--reference", "dx", "--positive", "ill", "--test", "score=higher"]
    assert main(["init", str(tmp_path / "d.csv"), *options]) == 2
    assert '"pending" is not assumed to mark the controls' in capsys.readouterr().err
    assert "pending" not in (tmp_path / "d.yaml").read_text()


def test_prompts_for_blank_controls_and_limit_words(tmp_path, monkeypatch):
    (tmp_path / "d.csv").write_text("dx,ct\nill,20\nill,31\n,30\n,No Ct\nunknown,25\n")
    answers = iter(["dx", "ill", "yes", "", "", "ct", "above", "lower", "", ""])
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    assert main(["init", str(tmp_path / "d.csv")]) == 0
    test = rocreport.analyze(tmp_path / "d.yaml").tests[0]
    assert (test.n_cases, test.n_controls, test.auc.estimate) == (2, 2, 0.75)


@pytest.mark.parametrize(("answer", "expected_type"), [("Yes", "cohort"), ("n", "case-control"), ("", None)])
def test_prompts_for_an_excluded_group_and_the_design(tmp_path, monkeypatch, answer, expected_type):
    (tmp_path / "d.csv").write_text("dx,score\nill,5\nill,3\nwell,1\nwell,4\nborderline,2\n")
    answers = iter(["dx", "ill", "well", "", "borderline", "score", "higher", "", answer])
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    assert main(["init", str(tmp_path / "d.csv")]) == 0
    study = rocreport.analyze(tmp_path / "d.yaml").study
    assert (study.design.type, study.reference.exclude) == (expected_type, ("borderline",))


def test_design_and_exclude_options(study_directory, capsys):
    options = ["--reference", "mdd", "--positive", "yes", "--exclude", "unsure", "--test", "nr=higher", "--design"]
    assert main(["init", str(study_directory / "d.csv"), *options, "trial"]) == 2
    assert capsys.readouterr().err.startswith('--design: "trial" is not among "cohort", "case-control".')
    assert main(["init", str(study_directory / "d.csv"), *options, "cohort"]) == 0
    results = rocreport.analyze(study_directory / "d.yaml")
    assert (results.study.design.type, results.flow.total) == ("cohort", 31)


@pytest.fixture
def terminal(study_directory):
    """Run init on a pseudoterminal. pexpect.spawn would fork this process, which has threads."""
    controller_descriptor, child_descriptor = os.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], child_descriptor)
    with subprocess.Popen([*COMMAND, "init", "d.csv"], cwd=study_directory, **streams) as process:
        os.close(child_descriptor)
        yield fdspawn(controller_descriptor, encoding="utf-8", timeout=60)
        process.kill()
    os.close(controller_descriptor)


def test_prompts_in_a_terminal(study_directory, terminal):
    for question, answer in [
        ("trusted diagnosis", "mmd"),
        ('Did you mean "mdd"', "4"),
        ("condition is present", "yes"),
        ("it is absent", "no"),
        ("no diagnosis was reached", "unsure"),
        ("test's scores", "2, grade"),
        ('holds "-99"', "missing"),
        ("higher or lower", ""),
        ("is not among", "higher"),
        ("cutoff fixed", "5"),
        ("rising order", "low, mid, high"),
        ("higher or lower", "lower"),
        ("cutoff fixed", ""),
        ("cohort study", "yes"),
    ]:
        terminal.expect_exact(question)
        terminal.expect_exact("> ")
        terminal.sendline(answer)
    terminal.expect_exact("rocreport build d.yaml")
    first_test, second_test = rocreport.analyze(study_directory / "d.yaml").tests
    assert (first_test.n_missing, first_test.n_inconclusive, second_test.direction, second_test.scale.levels) == (
        1,
        1,
        "lower",
        ("low", "mid", "high"),
    )


def run_init(data_path, config_path):
    return main(["init", str(data_path), "--out", str(config_path), *REFERENCE_OPTIONS, "--test", "nr=higher"])


def test_a_config_on_another_drive_has_the_absolute_data_path(study_directory, monkeypatch):
    def raise_drive_error(path, start):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", raise_drive_error)
        assert run_init(study_directory / "d.csv", study_directory / "other/d.yaml") == 0
    assert (study_directory / "d.csv").as_posix() in (study_directory / "other/d.yaml").read_text()


def test_a_config_in_a_linked_directory_finds_its_data(study_directory):
    (study_directory / "deep/target").mkdir(parents=True)
    (study_directory / "link").symlink_to(study_directory / "deep/target")
    assert run_init(study_directory / "d.csv", study_directory / "link/d.yaml") == 0
    assert "../../d.csv" in (study_directory / "link/d.yaml").read_text()
