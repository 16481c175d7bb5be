"""The author's Markdown and its placeholders."""

import pytest
from helpers import ROOT, analyze_phq9, capture_error_text, render_body

import rocreport
from rocreport.common.html_tree import get_text


def render_introduction(text, **sections):
    return render_body(analyze_phq9(introduction=text, **sections)).get_element_by_id("introduction")[1:-1]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("auc", ".93"),
        ("auc.full", ".93, 95% CI [.89, .97]"),
        ("n", "300"),
        ("prevalence", "15%"),
        ("cutoff", "≥ 10"),
        ("ppv.percent", "49%"),
        ("lr_positive.low", "3.87"),
        ("exploratory.specificity", ".89"),
        ("cutoffs.15.sensitivity", ".56"),
        ("tests.phq9.mann_whitney.p", "< .001"),
        ("cases.median", "15"),
        ("figure.roc", "Figure 1"),
    ],
)
def test_placeholders(name, value):
    assert get_text(render_introduction(f"It was {{{{ {name} }}}} here.")[0]) == f"It was {value} here."


def test_unknown_names_are_errors_with_their_location(tmp_path):
    (tmp_path / "intro.md").write_text("Fine.\n\n{{ sensitivty }} {{ 6 * 7 }} {{ study.data }} [@kroenke] {{ auc\n")
    lines = capture_error_text(render_introduction, str(tmp_path / "intro.md")).splitlines()
    assert len(lines) == 5 and all("intro.md, line 3" in line for line in lines)
    assert 'Did you mean "sensitivity"?' in lines[0] and 'Did you mean "kroenke2001"?' in lines[3]
    assert "this report has no such figure" in capture_error_text(
        render_introduction, "See {{ figure.roc }}.", report={"drop": "roc"}
    )


def test_markdown_works_and_html_stays_text():
    blocks = render_introduction(
        "# Introduction\n\n## Why\n\nA *b* <script>x()</script>\n\n- one\n- two\n\nEnd [l](javascript:x)"
    )
    assert [block.tag for block in blocks] == ["h2", "p", "ul", "p"]
    assert get_text(blocks[1]).startswith("A b <script>x()</script>")
    assert not [
        node for block in blocks for node in block.xpath(".//script|.//img|.//a[contains(@href, 'javascript')]")
    ]


@pytest.mark.parametrize("prespecified", [[], [15], [11]])
def test_the_exploratory_placeholder_follows_the_first_rule(prespecified):
    cutoffs = {"prespecified": prespecified, "exploratory": ["youden", {"min_sensitivity": 0.95}]}
    tests = [{"column": "phq9", "direction": "higher", "cutoffs": cutoffs}]
    assert get_text(render_introduction("At {{ exploratory }}.", tests=tests)[0]) == "At ≥ 11."


def test_a_placeholder_prints_a_result_as_the_generated_text_does():
    body = render_body(rocreport.analyze(ROOT / "tests/snapshots/studies/every-analysis-ama.yaml"))
    assert get_text(body.get_element_by_id("discussion")[1]) == (
        "The difference in sensitivity was 13.7 percentage points, and 57.0% of patients had a result between the two "
        "cutoffs."
    )
    results = get_text(body.get_element_by_id("results"))
    assert "13.7 percentage points" in results and "57.0%" in results
