import pytest
from helpers import capture_error_text

from rocreport.study import load_study


def test_all_errors_are_reported_together(collect_diagnostics):
    diagnostics = collect_diagnostics("cutofs: {}", "prevalence: 15\ndesign: {type: cohrt}\ndirection: higher")
    assert list(map(str, diagnostics)) == [
        'study.yaml, line 4, tests[1].cutofs: unknown key. Did you mean "cutoffs"?',
        'study.yaml, line 6, design.type: "cohrt" is not a valid choice. '
        'Did you mean "cohort"? Write cohort or case-control.',
        "study.yaml, line 5, prevalence[1]: 15 is out of range: a prevalence must be between 0 and 1, exclusive. "
        "Did you mean 0.15?",
        "study.yaml, line 7, direction: this key is not valid in this section. "
        "Check its indentation. It is valid as tests.direction, outcomes.tests.direction, "
        "sensitivity_analyses.tests.direction and 2 more.",
    ]


@pytest.mark.parametrize(
    ("extra", "code", "key", "text"),
    [
        ("costs: {miss: 1, xyz: 2}", "unknown-key", "costs.xyz", "The valid keys are miss, false_alarm."),
        ("design: cohort", "invalid-type", "design", "expected a section of keys"),
        ("precision_recall: maybe", "invalid-type", "precision_recall", '"maybe" is not a boolean'),
        ("intervals: {seed: 1.5}", "invalid-type", "intervals.seed", '"1.5" is not an integer'),
        ("intervals: {seed: [1]}", "invalid-type", "intervals.seed", "the value is not an integer"),
        ("not_applicable: 22", "invalid-type", "not_applicable", "`name: value`"),
        ("intervals: {replicates: 1000000}", "limit-exceeded", "intervals.replicates", "Use at most 100,000"),
        ("intervals: {replicates: 5}", "invalid-value", "intervals.replicates", "Use at least 50"),
        (f"prevalence: {[0.1] * 21}", "limit-exceeded", "prevalence", "21 entries exceed the limit. Use at most 20."),
        ("design: {verification: []}", "invalid-value", "design.verification.strata", "Give at least 1"),
        ("intervals: {level: 0.05}", "invalid-value", "intervals.level", "Did you mean 0.95?"),
        ("prevalence: 0", "invalid-value", "prevalence[1]", "Write a decimal in that range."),
        ("costs: {miss: -5}", "invalid-value", "costs.miss", "Did you mean 5?"),
        ("title: [a, b]", "invalid-value", "title", "expected a single value"),
        ("title: ' '", "invalid-value", "title", "the value is empty"),
        ("introduction: intro.md", "file-not-found", "introduction", "intro.md"),
        ("participants: {interval: {index_date: a}}", "invalid-value", "participants.interval", "Set both."),
    ],
)
def test_invalid_study_key_is_located(assert_single_error, extra, code, key, text):
    assert_single_error(code, f"5, {key}", text, extra=extra)


@pytest.mark.parametrize(
    ("test", "key", "text"),
    [
        ("missing: '9, 12'", ".missing[1]", "Write a list as [9, 99]"),
        ("range: 0-27", ".range[1]", "Write a range as [0, 27]"),
        ("range: [27, 0]", ".range", "Did you mean [0, 27]?"),
        ("range: [0, 1, 2]", ".range", "a range needs 2 numbers, but this has 3"),
        ("partial_auc: {specificity: [0.8, 0.8]}", ".partial_auc.specificity", "the range is empty"),
        ("partial_auc: {}", ".partial_auc", "expected exactly one range"),
        ("cutoffs: [10]", ".cutoffs", "the status of these cutoffs is not stated"),
        ("cutoffs: {rule_in: 5}", ".cutoffs", "only one of rule_out and rule_in is set"),
    ],
)
def test_invalid_test_key_is_located(assert_single_error, test, key, text):
    assert_single_error("invalid-value", f"4, tests[1]{key}", text, test=test)


def test_direction_and_positive_value_are_required():
    config = {"data": "a.csv", "reference": {"column": "dx"}, "tests": [{"column": "score"}]}
    assert capture_error_text(load_study, config).splitlines() == [
        "config, tests[1].direction: this key is required. Which scores indicate the condition. Write higher or lower.",
        "config, reference.positive: this key is required. Name the value that means the condition is present.",
    ]


def test_error_in_a_list_without_brackets_has_its_own_line(assert_single_error):
    assert_single_error("unknown-key", "7, authors[1].emial", '"email"', extra="authors:\n  name: A\n  emial: a")
