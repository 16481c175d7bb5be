"""The bibliography file, citations and the reference list. The works that these tests define are fictitious."""

import json
import re

import pytest
from helpers import analyze_scores, capture_error_text, render_body

import rocreport
from rocreport.common.html_tree import get_text, serialize_children
from rocreport.document.bibliography import Person, parse_works


def make_name(family, given="Ann"):
    return {"family": family, "given": given}


def make_names(count):
    return [make_name(f"N{number}") for number in range(1, count + 1)]


def make_item(key, year, *authors, **variables):
    return {
        "id": key,
        "type": "article-journal",
        "title": f"On {key}",
        "container-title": "Journal",
        "author": list(authors),
        "issued": {"date-parts": [[year]]},
    } | {name.replace("_", "-"): value for name, value in variables.items()}


@pytest.fixture
def render_citations(tmp_path):
    """Return a function that renders a report with the given Introduction and bibliography."""

    def render(text, items, **report):
        (tmp_path / "refs.json").write_text(json.dumps(items))
        return render_body(
            analyze_scores([3, 5, 6], [1, 2, 4], introduction=text, bibliography=tmp_path / "refs.json", report=report)
        )

    return render


def get_introduction(body):
    return get_text(body.get_element_by_id("introduction").find("p"))


MIXED_ITEMS = [
    make_item("a", 2020, make_name("Zed")),
    make_item("b", 2020, make_name("Zed")),
    make_item("c", 2019, make_name("Abe"), make_name("Bo")),
    make_item("d", 2018, make_name("Lee", "Ann")),
    make_item("e", 2018, make_name("Lee", "Bob")),
    make_item("group", 2019, {"literal": "Working Group"}),
    # The DOI is that of a work that the Method section cites.
    make_item("http://zotero.org/items/X", 1988, make_name("DeLong"), DOI="10.2307/2531595", note="Citation Key: mine"),
]
MIXED_TEXT = "One [see @b; @a; @c, p. 4]. As @c and @mine say [@d; @e; @group]."


def test_apa_citations_are_sorted_and_disambiguated(render_citations):
    body = render_citations(MIXED_TEXT, MIXED_ITEMS)
    assert get_introduction(body) == (
        "One (see Abe & Bo, 2019, p. 4; Zed, 2020a, 2020b). As Abe and Bo (2019) and DeLong et al. (1988) say "
        "(A. Lee, 2018; B. Lee, 2018; Working Group, 2019)."
    )
    references = [get_text(entry) for entry in body.find_class("reference")]
    assert references[0] == "Abe, A., & Bo, A. (2019). On c. Journal."
    assert references[-1] == "Zed, A. (2020b). On b. Journal."
    assert sum(entry.startswith("DeLong") for entry in references) == 1


def test_ama_citations_are_numbered_by_first_use(render_citations):
    body = render_citations(MIXED_TEXT, MIXED_ITEMS, style="ama")
    assert get_introduction(body) == "One.1,2,3(p4) As Abe and Bo3 and DeLong et al4 say.5-7"


def test_ama_range_excludes_a_number_with_a_locator(render_citations):
    items = [make_item(key, 2020, make_name(key)) for key in "abcdef"]
    body = render_citations("One [@a; @b; @c; @d, pp. 1-2; @e; @f]; two [@a; @c; @e], three.", items, style="ama")
    assert get_introduction(body) == "One1-3,4(pp1-2),5,6; two,1,3,5 three."


def test_apa_citation_names_enough_authors_to_be_unique(render_citations):
    items = [
        make_item("a", 2020, *map(make_name, ["Abe", "Bo", "Cy", "Di"])),
        make_item("b", 2020, *map(make_name, ["Abe", "Ed", "Cy"])),
        make_item("c", None, make_name("Zed")),
        make_item("d", None, make_name("Zed")),
    ]
    assert get_introduction(render_citations("One [@a; @b; @c; @d]. Abe said so [-@a].", items)) == (
        "One (Abe, Bo, et al., 2020; Abe, Ed, & Cy, 2020; Zed, n.d.-a, n.d.-b). Abe said so (2020)."
    )


@pytest.mark.parametrize(
    ("variables", "expected_apa", "expected_ama"),
    [
        pytest.param(
            {"container_title_short": "J. Abbr.", "volume": 3, "issue": "2", "page": "5 -- 9", "DOI": "doi: 10.1/x"},
            "Abe, A. (2020). On x. <i>Journal</i>, <i>3</i>(2), 5–9. "
            '<a href="https://doi.org/10.1/x">https://doi.org/10.1/x</a>',
            'Abe A. On x. <i>J Abbr</i>. 2020;3(2):5-9. <a href="https://doi.org/10.1/x">doi:10.1/x</a>',
            id="article",
        ),
        pytest.param(
            {"title": "Is <i>p</i> < .05 & true?", "page": "e12", "URL": "javascript:x"},
            "Abe, A. (2020). Is <i>p</i> &lt; .05 &amp; true? <i>Journal</i>, Article e12.",
            "Abe A. Is <i>p</i> &lt; .05 &amp; true? <i>Journal</i>. 2020:e12.",
            id="article-number-and-markup",
        ),
        pytest.param(
            {
                "type": "chapter",
                "container_title": "A book",
                "editor": make_names(2),
                "edition": 12,
                "page": "5-9",
                "publisher": "Press",
            },
            "Abe, A. (2020). On x. In A. N1 &amp; A. N2 (Eds.), <i>A book</i> (12th ed., pp. 5–9). Press.",
            "Abe A. On x. In: N1 A, N2 A, eds. <i>A Book</i>. 12th ed. Press; 2020:5-9.",
            id="chapter",
        ),
        pytest.param(
            {"type": "book", "container_title": "", "author": [], "editor": make_names(1), "publisher": "Press"},
            "N1, A. (Ed.). (2020). <i>On x</i>. Press.",
            "N1 A, ed. <i>On X</i>. Press; 2020.",
            id="edited-book",
        ),
        pytest.param(
            {
                "type": "report",
                "container_title": "",
                "author": [{"literal": "Agency"}],
                "publisher": "Agency",
                "edition": "2",
                "number": "7",
            },
            "Agency. (2020). <i>On x</i> (2nd ed.; Report No. 7).",
            "Agency. <i>On X</i>. 2nd ed. Agency; 2020.",
            id="report-published-by-its-author",
        ),
        pytest.param(
            {"type": "thesis", "container_title": "", "publisher": "University"},
            "Abe, A. (2020). <i>On x</i> [Thesis, University].",
            "Abe A. <i>On X</i>. Thesis. University; 2020.",
            id="thesis",
        ),
        pytest.param(
            {"type": "software", "container_title": "", "version": "1.2"},
            "Abe, A. (2020). <i>On x</i> (Version 1.2) [Computer software].",
            "Abe A. <i>On X</i>. Version 1.2. 2020.",
            id="software",
        ),
        pytest.param(
            {"type": "webpage", "container_title": "Site", "author": [], "issued": {"raw": "2020-03-05"}},
            "<i>On x</i>. (2020, March 5). Site.",
            "On x. Site. March 5, 2020.",
            id="anonymous-webpage",
        ),
    ],
)
def test_reference_format(render_citations, variables, expected_apa, expected_ama):
    items = [make_item("x", 2020, make_name("Abe"), **variables)]
    for style, expected in (("apa", expected_apa), ("ama", f"1. {expected_ama}")):
        entries = render_citations("One [@x].", items, style=style).find_class("reference")
        assert expected in map(serialize_children, entries)


@pytest.mark.parametrize(
    ("style", "author_count", "expected"),
    [
        ("apa", 20, "N18, A., N19, A., & N20, A. (2020)."),
        ("apa", 21, "N18, A., N19, A., . . . N21, A. (2020)."),
        ("ama", 6, "N5 A, N6 A. On x."),
        ("ama", 7, "1. N1 A, N2 A, N3 A, et al. On x."),
    ],
)
def test_long_author_list_is_truncated(render_citations, style, author_count, expected):
    body = render_citations("One [@x].", [make_item("x", 2020, *make_names(author_count))], style=style)
    assert expected in get_text(body.get_element_by_id("references"))


@pytest.mark.parametrize(
    ("given", "expected"),
    [("Jean-Paul Ali", "J.-P. A."), ("J.-P.", "J.-P."), ("JA", "J. A."), ("MARY", "M."), ("", "")],
)
def test_initials(given, expected):
    assert Person(family="Abe", given=given).initials == expected


def test_template_override_can_use_the_plain_fields(render_citations, tmp_path):
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/references.html").write_text(
        '{% for entry in entries %}<p class="reference">{{ entry.work.year }}: {{ entry.work.title }}</p>{% endfor %}'
    )
    body = render_citations("One [@x].", [make_item("x", 2020, make_name("Abe"))], templates=tmp_path / "templates")
    assert get_text(body.find_class("reference")[0]) == "2020: On x"


@pytest.mark.parametrize("root", [[{"id": 1}], {"items": [{"id": 1}]}, {"id": 1, "author": None, "note": None}])
def test_bibliography_may_be_a_list_or_an_object(root):
    assert list(parse_works(json.dumps(root), "refs.json")) == ["1"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("\n[{key,", "refs.json, line 2: the file is not BibTeX, RIS or valid JSON"),
        ('["a"]', "refs.json: the file is not a list of CSL-JSON references."),
        ("3", "refs.json: the file is not a list of CSL-JSON references."),
        pytest.param("9" * 5000, "refs.json: the file is not a list of CSL-JSON references.", id="long-integer"),
        ('[{"id": "a"}, {"id": "b", "author": "Abe"}]', "refs.json: in reference 2, `author` is not a list of names"),
        ('[{"id": "a", "editor": ["Abe"]}]', "refs.json: in reference 1, `editor` is not a list of names"),
    ],
)
def test_invalid_bibliography_is_rejected_with_the_export_hint(source, expected):
    message = capture_error_text(parse_works, source, "refs.json")
    assert message.startswith(expected)
    assert message.endswith("In Zotero, export the collection in the format CSL JSON.")


def test_duplicate_key_is_rejected_only_for_different_works():
    item = make_item("a", 2020)
    assert list(parse_works(json.dumps([item, item]), "refs.json")) == ["a"]
    with pytest.raises(rocreport.InputError, match='two different works have the citation key "a"'):
        parse_works(json.dumps([item, make_item("b", 2020, citation_key="a")]), "refs.json")


def test_missing_bibliography_file_is_rejected(tmp_path):
    message = capture_error_text(lambda: render_body(analyze_scores([3], [1], bibliography=tmp_path / "none.json")))
    assert "none.json" in message
    assert "does not exist" in message


def test_reference_list_has_exactly_the_cited_works(phq9):
    body = render_body(phq9)
    listed = {re.match(r"(\w+),.*?\((\d{4})\)", get_text(entry)).groups() for entry in body.find_class("reference")}
    text = " ".join(get_text(section) for section in body if section.get("id") != "references")
    assert listed == set(re.findall(r"([A-Z][A-Za-z]+)(?: et al\.| (?:&|and) \w+)?(?:, | \()(\d{4})\b", text))
