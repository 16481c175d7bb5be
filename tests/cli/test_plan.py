import pytest
from helpers import write_study

import rocreport
from rocreport.cli.main import main


def run_plan(capsys, options):
    assert main(["plan", *options.split()]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize(("auc", "case_count", "total_count"), [("0.9", 68, 453), ("0.8", 117, 780)])
def test_plan_prints_the_sample_size_for_an_auc(capsys, auc, case_count, total_count):
    output = " ".join(run_plan(capsys, f"--auc {auc} --half-width .05 --prevalence 0.15").split())
    expected = f"required {total_count} participants, including {case_count} with the target condition (Hanley &"
    assert expected in output


def test_plan_selects_the_largest_total(capsys):
    output = run_plan(capsys, "--sensitivity 0.9 --specificity 0.8 --half-width 0.05 --prevalence 0.2")
    assert "The largest of these totals, 695, met all objectives." in " ".join(output.split())


def test_printed_config_keys_reproduce_the_plan(tmp_path, capsys):
    config_keys = run_plan(capsys, "--auc 0.9 --half-width .05 --prevalence 15%").partition("study's config:")[2]
    results = rocreport.analyze(write_study(tmp_path, extra=config_keys))
    assert [target.total for target in results.plan.targets] == [453]


def test_printed_config_keys_include_the_interval_options(tmp_path, capsys):
    options = "--sensitivity 0.98 --half-width .05 --prevalence .5 --level 90% --proportion-interval exact"
    table, _, config_keys = run_plan(capsys, options).partition("study's config:")
    target = rocreport.analyze(write_study(tmp_path, extra=config_keys)).plan.deciding
    assert target.interval == "exact"
    assert f"including {target.cases} with the target condition" in " ".join(table.split())


@pytest.mark.parametrize(
    ("options", "expected_options", "text"),
    [
        ("", ["--auc", "--prevalence", "--half-width"], "Give the expected AUC, sensitivity or specificity"),
        ("--auc 0.9 --half-width 0.05 --prevalence 15", ["--prevalence"], "Did you mean 0.15?"),
        ("--auc 0.9 --half-width 0.6 --prevalence 0.1", ["--half-width"], "0.6 is out of range"),
        ("--auc 0.9 --half-width 0.05 --prevalence 0.1 --level 95", ["--level"], "Did you mean 0.95?"),
        ("--auc 0.9 --half-width 0.05 --prevalence 0.1 --auc-interval x", ["--auc-interval"], "not a valid choice"),
        ("--other-auc 0.9 --prevalence 0.1", ["--auc"], "the expected AUC of the first test"),
        ("--auc 0.9 --other-auc 0.9 --prevalence 0.1", ["--other-auc"], "Give two different values"),
        ("--auc 0.9 --other-auc 0.8 --prevalence 0.1 --correlation 1", ["--correlation"], "1 is out of range"),
    ],
)
def test_errors_name_the_option(capsys, options, expected_options, text):
    assert main(["plan", *options.split()]) == 2
    output, errors = capsys.readouterr()
    prefixes = [line.partition(":")[0] for line in errors.splitlines()]
    assert prefixes == [f"rocreport plan, {option}" for option in expected_options]
    assert text in errors
    assert output == ""
