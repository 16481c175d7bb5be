import pytest
from helpers import capture_error_text, make_config, make_test_configs

from rocreport.study import load_study


@pytest.mark.parametrize(
    ("extra", "key", "text"),
    [
        ("costs: {miss: 5}", "costs", "costs depend on the prevalence"),
        ("precision_recall: true", "precision_recall", "depends on the prevalence"),
        ("design: {type: case-control, verification: score}", "design.verification", "requires a cohort"),
        ("design: {verification: score}\nintervals: {auc: delong}", "intervals.auc", "not valid with weights"),
        ("comparison: {margin: 0.05}", "comparison.margin", "requires a second test"),
        ("subgroups: DX", "subgroups[1].column", '"DX" is already the reference standard'),
    ],
)
def test_conflicting_keys_are_located(assert_single_error, extra, key, text):
    line = 5 + extra.count("\n")
    assert_single_error("conflicting-keys", f"{line}, {key}", text, extra=extra)


def test_cost_rule_requires_costs(assert_single_error):
    assert_single_error(
        "conflicting-keys", "4, tests[1].cutoffs", "requires `costs`", test="cutoffs: {exploratory: cost}"
    )


def test_duplicate_test_column_and_name_are_rejected():
    config = make_config(data="a.csv", tests=make_test_configs("score", "SCORE", name="the test"))
    assert capture_error_text(load_study, config).splitlines() == [
        'config, tests[2].column: "SCORE" is already listed under tests. Name another column.',
        'config, tests[2].name: duplicate test name "the test". Rename one of the tests.',
    ]


def test_second_sample_rejects_another_path_to_the_main_file(assert_single_error, tmp_path):
    extra = f"second_sample: {{data: ../{tmp_path.name}/study.csv}}"
    assert_single_error("conflicting-keys", "5, second_sample.data.file", "the same file as data.file", extra=extra)
