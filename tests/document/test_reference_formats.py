"""APA and AMA references against pandoc's. The works are fictitious.

reference_cases.json has the output of pandoc 3.12.1 with the official CSL styles of February 2026. Where this project
differs on purpose, a case also has `expected` and the `reason`.
"""

import json
import re
from pathlib import Path

import pytest

from rocreport.content.journal_styles import JOURNAL_STYLES
from rocreport.document.bibliography import Date, load_works, parse_works
from rocreport.document.environment import Templates
from rocreport.document.reference_formats import REFERENCE_FORMATTERS
from rocreport.document.reference_list import build_entries
from rocreport.document.rich_text import capitalize_subtitle, lowercase_subtitle, render_rich_text

CASES = json.loads(Path(__file__).with_name("reference_cases.json").read_text("utf-8"))


def parse_work(item):
    return parse_works(json.dumps(item | {"id": "x"}), "refs.json")["x"]


def render_reference(work, style):
    entry = REFERENCE_FORMATTERS[style](build_entries([work], keep_order=True)[work])
    markup = Templates().render("references.html", {"entries": [entry], "style": JOURNAL_STYLES[style]})
    return " ".join(re.sub(r"</?[ap]\b[^>]*>", "", markup).split()).removeprefix("1. ")


@pytest.mark.parametrize("style", ["apa", "ama"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["item"]["id"])
def test_reference_matches_pandoc_or_the_stated_deviation(case, style):
    assert render_reference(parse_work(case["item"]), style) == case[style].get("expected", case[style]["pandoc"])


def test_stard_reference_has_its_group_author():
    work = load_works(Templates().read_source("references.json"), None)["method:bossuyt2015"]
    assert "Cohen, J. F., &amp; STARD Group. (2015). STARD 2015: An updated" in render_reference(work, "apa")
    assert "Bruns DE, et al; STARD Group. STARD 2015: an updated" in render_reference(work, "ama")


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"note": "Original date: 1900", "issued": {"raw": "1953"}}, "1900/1953"),
        ({"note": "status: in press"}, "in press"),
        ({"issued": {"literal": "In press"}}, "in press"),
    ],
)
def test_cited_year(variables, expected):
    work = parse_work(variables)
    assert build_entries([work], keep_order=False)[work].cited_year == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"date-parts": [["2020", "3", "5"]]}, Date("2020", "March", "5")),
        ({"date-parts": [[2020], [2021, 4]]}, Date("2020")),
        ({"raw": "2020-03-05T10:00:00Z"}, Date("2020", "March", "5")),
        ({"raw": "2020/03//"}, Date("2020", "March")),
        ({"literal": "5 March 2020"}, Date("2020", "March", "5")),
        (None, Date()),
    ],
)
def test_date_is_parsed(value, expected):
    assert parse_work({"issued": value}).issued == expected


@pytest.mark.parametrize(
    ("pages", "expected"), [("606-13", "606-613"), ("S12-5", "S12-S15"), ("99 – 101", "99-101"), ("45-2", "45-2")]
)
def test_page_range_is_expanded(pages, expected):
    assert parse_work({"page": pages}).pages == expected


@pytest.mark.parametrize("title", ["X: Parkinson disease", "X: A Cohort Study", "X: The Lancet series", "X: MRI use"])
def test_ama_keeps_the_capital_of_a_name_and_of_title_case(title):
    assert lowercase_subtitle(title) == title


@pytest.mark.parametrize("title", ["X: p53 levels", "X: mRNA levels", "X: t tests"])
def test_apa_keeps_the_case_of_a_symbol(title):
    assert capitalize_subtitle(title) == title


def test_title_markup_is_escaped_and_balanced():
    markup = render_rich_text('</i><img src=x> & <span class="nocase">eta</span> <i onclick="x">a', str.upper)
    assert markup == "&lt;IMG SRC=X&gt; &amp; eta <i>a</i>"
