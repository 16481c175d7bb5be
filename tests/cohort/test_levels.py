import pandas as pd
import pyreadstat
import pytest
from data_helpers import format_score_csv, get_only_diagnostic, load_file_cohort, load_frame_cohort
from helpers import analyze_scores, make_config, make_frame, render_body

import rocreport

GENOTYPES = ["AA", "Aa", "aa"]


def load_categories(cells, section="subgroups", **keys):
    frame = make_frame([9], range(len(cells) - 1), g=cells)
    entry = {"column": "g", **keys}
    if section == "subgroups":
        (variable,) = load_frame_cohort(frame, subgroups=entry).variables.values()
    else:
        variable = load_frame_cohort(frame, participants={section: entry}).characteristics[0].variable
    return variable.levels, variable.values.tolist()


@pytest.mark.parametrize("section", ["subgroups", "characteristics", "severity"])
@pytest.mark.parametrize(
    "cells", [GENOTYPES, ["C/C", "C/c"], ["AABB", "AaBb"], ["HbAA", "HbAa"], ["B", "b"], ["RR", "rr", "other"]]
)
def test_meaningful_letter_case_requires_levels(section, cells):
    assert get_only_diagnostic(load_categories, cells, section).code == "ambiguous-letter-case"
    assert load_categories(cells, section, levels=cells) == (cells, list(range(len(cells))))


@pytest.mark.parametrize(
    "cells", [["Male", "male", "MALE", "MAle", "x"], ["M", "m", "x"], ["No", "NO", "no", "x"], ["pT1", "PT1", "x"]]
)
def test_spellings_of_a_word_are_merged(cells):
    assert load_categories(cells)[1] == [0] * (len(cells) - 1) + [1]


def test_one_declared_spelling_merges_the_others():
    assert load_categories(["II", "ii", "I"], levels=["I", "II"]) == (["I", "II"], [1, 1, 0])


def test_variant_of_two_levels_is_rejected():
    assert get_only_diagnostic(load_categories, GENOTYPES, levels=["AA", "aa"]).code == "unknown-level"


def test_declared_levels_can_differ_only_in_zeros():
    assert load_categories(["1.10", "1.1"], levels=["1.1", "1.10"])[1] == [1, 0]


def test_grades_and_cutoffs_keep_their_letter_case(load_csv):
    (scores,) = load_csv(format_score_csv("aa", "AA", "Aa"), {"levels": GENOTYPES}).scores
    assert scores.values.tolist() == [2, 0, 1]
    test = {"levels": GENOTYPES, "cutoffs": {"prespecified": ["Aa", "aa"]}}
    results = analyze_scores(["aa", "Aa", "aa"], ["AA", "Aa", "AA"], test)
    assert [(cutoff.tp, cutoff.fp) for cutoff in results.tests[0].cutoffs] == [(3, 1), (2, 0)]


def test_placeholders_keep_the_letter_case_of_grades():
    test = {"levels": GENOTYPES, "cutoffs": {"prespecified": ["Aa", "aa"]}}
    objectives = "Counts: {{ cutoffs.Aa.tp }} and {{ cutoffs.aa.tp }}."
    results = analyze_scores(["aa", "Aa", "aa"], ["AA", "Aa", "AA"], test, objectives=objectives)
    assert "Counts: 3 and 2." in render_body(results).text_content()


def test_value_labels_keep_their_letter_case(tmp_path):
    frame = pd.DataFrame({"score": [3, 1, 2], "dx": ["ill", "well", "well"]})
    labels = {"score": dict(enumerate(GENOTYPES, 1))}
    pyreadstat.write_sav(frame, str(tmp_path / "data.sav"), variable_value_labels=labels)
    assert load_file_cohort(tmp_path / "data.sav", {"levels": GENOTYPES}).scores[0].values.tolist() == [2, 0, 1]


def test_report_has_a_result_for_each_genotype():
    frame = make_frame([5, 6, 2, 7, 3, 1], [1, 2, 7, 2, 4, 8], g=GENOTYPES * 4)
    mix = {"cases": {"AA": 1}, "controls": {"aa": 1}}
    results = rocreport.analyze(make_config(subgroups={"column": "g", "levels": GENOTYPES, "mix": mix}), frame)
    assert [level.tests[0].auc.estimate for level in results.subgroups[0].levels] == [1, 0.75, 0]
    ids = render_body(results).xpath("//@id")
    assert len(ids) == len(set(ids))
