"""The title page and the abstract."""

import pytest
from helpers import analyze_scores, get_section_text, make_config, render_body, simulate_frame

import rocreport


def test_abstract_states_the_verification_correction():
    frame = simulate_frame()
    frame["dx"] = frame.dx.where((frame.score > 0) | (frame.index % 2 == 0))
    config = make_config(design={"verification": 0.1}, abstract={"objective": "To estimate accuracy."})
    text = get_section_text(rocreport.analyze(config, frame), "abstract")
    assert "Estimates were corrected for partial verification." in text
    assert f"Of the {frame.dx.count()} participants with both results, out of 120," in text


@pytest.mark.parametrize(
    ("second_affiliation", "expected"),
    [
        (["Unit X"], "Author A and Author B Unit X"),
        (["Unit Y", "Unit X"], "Author A1 and Author B2,1 1 Unit X 2 Unit Y"),
    ],
)
def test_affiliations_are_numbered_only_if_they_differ(second_affiliation, expected):
    authors = [{"name": "Author A", "affiliation": "Unit X"}, {"name": "Author B", "affiliation": second_affiliation}]
    assert get_section_text(analyze_scores([3, 5], [1, 4], authors=authors), "title-page") == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [("A Marker and Its ROC", "study_identification"), ("Procalcitonin in Sepsis", None)],
)
def test_title_identifies_the_study_only_if_it_names_an_accuracy_measure(title, expected):
    heading = render_body(analyze_scores([3, 5], [1, 4], title=title)).find_class("title")[0]
    assert heading.get("data-topics") == expected
