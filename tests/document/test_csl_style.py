"""A journal's CSL file. The styles and works are fictitious."""

import json

import pytest
from helpers import analyze_scores, capture_error_text, render_body

from rocreport.common.html_tree import serialize_children

STYLE = """<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0">{}
<bibliography second-field-align="flush"><layout>{}
<group delimiter=". " suffix="."><names variable="author"><name initialize-with=""/></names><text variable="title"/>
<text variable="container-title" font-style="italic"/></group></layout></bibliography></style>"""
NUMBERED_STYLE = STYLE.format(
    '<citation collapse="citation-number"><layout delimiter="," vertical-align="sup">'
    '<text variable="citation-number"/></layout></citation>',
    '<text variable="citation-number" suffix="."/>',
)
AUTHOR_DATE_STYLE = STYLE.format(
    '<citation disambiguate-add-year-suffix="true"><layout prefix="(" suffix=")" delimiter="; "><group delimiter=" ">'
    '<names variable="author"><name form="short"/></names><date variable="issued"><date-part name="year"/></date>'
    "</group></layout></citation>",
    "",
)
ITEMS = [
    {
        "id": key,
        "type": "article-journal",
        "author": [{"family": surname, "given": "Ann"}],
        "title": f"On <i>{key}</i> <script> & more",
        "container-title": "Journal",
        "issued": {"date-parts": [[2020]]},
    }
    for key, surname in {"a": "Abe", "b": "Abe", "c": "Cy", "d": "Di"}.items()
]
TEXT = "One [see @a; @b; @c; @d, p. 4]. As @b says, and Cy [-@c]."


@pytest.fixture
def render_with_style(tmp_path):
    def render(style):
        (tmp_path / "refs.json").write_text(json.dumps(ITEMS))
        (tmp_path / "journal.csl").write_text(style)
        keys = {"introduction": TEXT, "bibliography": tmp_path / "refs.json"}
        return render_body(analyze_scores([3, 5, 6], [1, 2, 4], report={"csl": tmp_path / "journal.csl"}, **keys))

    return render


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        (NUMBERED_STYLE, "One.<sup>1–3,4(p. 4)</sup> As Abe<sup>2</sup> says, and Cy.<sup>3</sup>"),
        (
            NUMBERED_STYLE.replace('vertical-align="sup"', 'prefix="[" suffix="]"'),
            "One [1–3,4(p. 4)]. As Abe [2] says, and Cy [3].",
        ),
        (
            AUTHOR_DATE_STYLE,
            "One (see Abe 2020a; Abe 2020b; Cy 2020; Di 2020, p. 4). As Abe (2020b) says, and Cy (2020).",
        ),
    ],
    ids=["superscript", "brackets", "author-date"],
)
def test_citations_follow_the_style(render_with_style, style, expected):
    assert serialize_children(render_with_style(style).get_element_by_id("introduction").find("p/span")) == expected


def test_period_is_not_repeated_after_italics(render_with_style):
    style = NUMBERED_STYLE.replace('variable="container-title"', 'value="et al."')
    assert serialize_children(render_with_style(style).find_class("reference")[0]).endswith("<i>et al.</i>")


def test_reference_keeps_italics_and_escapes_other_markup(render_with_style):
    reference = render_with_style(NUMBERED_STYLE).find_class("reference")[0]
    assert serialize_children(reference) == "1. A Abe. On <i>a</i> &lt;script&gt; &amp; more. <i>Journal</i>."


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        (
            '<style xmlns="http://purl.org/net/xbiblio/csl"><info>'
            '<link rel="independent-parent" href="http://example.org/styles/parent"/></info></style>',
            'Download "parent" from',
        ),
        (NUMBERED_STYLE[:200], "the file is not valid XML"),
        ("<html/>", "the file is not a CSL style"),
        (NUMBERED_STYLE.replace("in-text", "note"), "this style cites in footnotes"),
        (NUMBERED_STYLE.replace('variable="title"', 'macro="undefined"'), "the style cannot be applied"),
    ],
    ids=["dependent", "truncated", "html", "footnotes", "undefined-macro"],
)
def test_unusable_style_is_rejected(render_with_style, style, expected):
    message = capture_error_text(render_with_style, style)
    assert "journal.csl" in message
    assert expected in message
