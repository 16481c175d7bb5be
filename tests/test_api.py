import json
import math
import os

import pytest
from helpers import PHQ9, analyze_scores, capture_error_text, make_config, make_frame, require_pdf_support, write_study

import rocreport


def test_an_analysis_has_a_text_and_a_notebook_representation(phq9):
    assert repr(phq9) == (
        "PHQ-9: AUC = .93, 95% CI [.89, .97]; at ≥ 10 (prespecified), sensitivity = .80 and specificity = .85"
    )
    view = phq9._repr_html_()
    assert "Table 1" in view
    assert "Table 2" in view
    assert view.count("data:image/svg") == 1


def test_to_frame_keeps_an_infinite_result_numeric():
    table = analyze_scores([5, 6], [1, 2], {"cutoffs": {"prespecified": [2, 5]}}).to_frame()
    assert table.lr_positive_estimate.tolist() == [2, math.inf]
    assert table.lr_positive_estimate.dtype == float
    assert table.test.tolist() == ["score", "score"]


def test_to_frame_keeps_a_column_and_a_level_named_inf_as_text():
    test = {"column": "inf", "levels": ["none", "inf"], "cutoffs": {"prespecified": "inf"}}
    frame = make_frame(["inf", "inf", "none"], ["none", "none", "inf"]).rename(columns={"score": "inf"})
    table = rocreport.analyze(make_config(test), frame).to_frame()
    assert table[["test", "value"]].to_numpy().tolist() == [["inf", "inf"]]


def test_a_test_is_found_by_its_column():
    analysis = analyze_scores([5, 6], [1, 2])
    assert analysis.test("score") is analysis.tests[0]
    with pytest.raises(KeyError, match=r'no test has the column "scor"\. Did you mean "score"\?'):
        analysis.test("scor")


def test_analyses_are_compared_by_value(phq9):
    assert phq9 == rocreport.analyze(PHQ9)
    assert analyze_scores([5, 6], [1, 2]) == analyze_scores([5, 6], [1, 2])
    assert analyze_scores([5, 6], [1, 2]) != analyze_scores([5, 6], [1, 7])


@pytest.mark.parametrize(
    "mutate",
    [
        lambda analysis: analysis.tests.clear(),
        lambda analysis: analysis.tests[0].cutoffs.clear(),
        lambda analysis: analysis.flow.counts.clear(),
        lambda analysis: setattr(analysis, "tests", ()),
        lambda analysis: setattr(analysis.tests[0].auc, "estimate", 1),
    ],
    ids=["tests", "cutoffs", "flow", "field", "nested-field"],
)
def test_an_analysis_is_immutable(mutate):
    with pytest.raises(AttributeError):
        mutate(analyze_scores([5, 6], [1, 2]))


def test_results_do_not_depend_on_the_formats(phq9, phq9_output, tmp_path):
    analysis = rocreport.build(PHQ9, tmp_path, formats="json")
    assert analysis.files == (tmp_path / "results.json",)
    assert analysis.files[0].read_text() == (phq9_output / "results.json").read_text() == phq9.to_json()
    assert json.loads(phq9.to_json())["format"] == 1


def test_arguments_are_not_modified():
    config, frame = make_config(), make_frame([3.5, 5], [1, 4])
    rocreport.analyze(config, frame)
    assert config == make_config()
    assert frame.equals(make_frame([3.5, 5], [1, 4]))


def test_data_must_be_a_frame_or_a_file():
    assert "DataFrame" in capture_error_text(rocreport.analyze, make_config(), {"score": [1]})
    assert "data.file: " in capture_error_text(rocreport.analyze, make_config())


@pytest.mark.parametrize("function_name", ["build", "submit"])
def test_a_build_warns_of_an_unused_template_and_leaves_the_environment_unchanged(tmp_path, monkeypatch, function_name):
    require_pdf_support()
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    (tmp_path / "overrides").mkdir()
    (tmp_path / "overrides/extra.html").touch()
    config = write_study(tmp_path, extra="report: {templates: overrides, dpi: 150}")
    environment = dict(os.environ)
    with pytest.warns(UserWarning, match=r"extra\.html: no built-in template has this name") as warnings:
        getattr(rocreport, function_name)(config, tmp_path / "out")
    assert [warning.filename for warning in warnings] == [__file__]
    assert dict(os.environ) == environment
