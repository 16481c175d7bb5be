"""BibTeX and RIS files. The works are fictitious."""

import pytest
from helpers import capture_error_text

from rocreport.document.bibliography import Date, Person, parse_works
from rocreport.document.reference_formats import format_ama_reference, format_apa_reference
from rocreport.document.reference_list import build_entries

CSL_JSON = """[{"id": "muller2020", "type": "article-journal", "title": "<i>Candida</i> & 95% of CO<sub>2</sub> tests",
"author": [{"family": "Müller", "given": "Ann"}, {"family": "de Vet", "given": "Bo", "suffix": "Jr."},
{"literal": "Food and Drug Group"}], "container-title": "Test Journal", "volume": 3, "issue": 2, "page": "105-119",
"issued": {"date-parts": [[2020, 3]]}, "DOI": "10.1/a_b", "URL": "https://example.org/~a%20b"}]"""
BIBTEX = r"""% An export
@string{tj = "Test Journal"}
@Article{muller2020,
  Author = {M{\"u}ller, Ann and de Vet, Jr., Bo and {Food and Drug Group}},
  title = {\textit{Candida} \& 95% of
    {CO}\textsubscript{2} tests},
  journal = tj, year = 2020, month = mar, volume = {3}, number = {2}, pages = {105--19},
  doi = {10.1/a\_b}, url = {https://example.org/~a%20b},
}"""
RIS = """Provider: An export

TY  - JOUR
AU  - Müller, Ann
AU  - de Vet, Bo, Jr.
AU  - Food and Drug Group,
TI  - <i>Candida</i> & 95% of
  CO<sub>2</sub> tests
T2  - Test Journal
PY  - 2020
DA  - Mar
VL  - 3
IS  - 2
SP  - 105
EP  - 19
DO  - 10.1/a_b
UR  - https://example.org/~a%20b
ER  -
"""


@pytest.mark.parametrize("source", [BIBTEX, RIS, RIS.replace("\n", "\r\n")], ids=["bibtex", "ris", "ris-crlf"])
def test_export_gives_the_same_work_as_csl_json(source):
    assert parse_works(source, "refs.txt") == parse_works(CSL_JSON, "refs.json")


def test_bibtex_chapter_inherits_from_its_crossref():
    source = "@incollection{a, title={Part}, crossref={b}}\n@book{b, title={Whole}, editor={Ann Abe}, year={2020}}"
    work = parse_works(source, "refs.bib")["a"]
    assert (work.kind, work.title, work.container_title) == ("chapter", "Part", "Whole")
    assert (work.editors, work.issued) == ((Person(family="Abe", given="Ann"),), Date("2020"))


def test_bibtex_truncated_author_list_ends_with_et_al():
    work = parse_works("@article{a, author={Abe, Ann and Bo, Cy and others}}", "refs.bib")["a"]
    entry = build_entries([work], keep_order=True)[work]
    assert format_apa_reference(entry).creators == "Abe, A., Bo, C., et al."
    assert format_ama_reference(entry).creators == "Abe A, Bo C, et al."


@pytest.mark.parametrize("fields", ["journal={medRxiv}", "eprint={2003.1}, archivePrefix={arXiv}"])
def test_bibtex_preprint_is_recognized(fields):
    assert parse_works(f"@article{{a, {fields}}}", "refs.bib")["a"].is_preprint


def test_ris_keys_add_title_words_until_unique():
    records = [("Abe", "On tests"), ("Abe", "On scales again"), ("Abe", "Screening adults"), ("Bo", "On tests")]
    source = "".join(f"TY  - JOUR\nAU  - {name}, A\nPY  - 2020\nTI  - {title}\nER  - \n" for name, title in records)
    assert list(parse_works(source, "refs.ris")) == ["abe2020ontests", "abe2020onscales", "abe2020screening", "bo2020"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("\n@article{a, title={Open,\n@book{b, title={B}}", "the entry on line 2 is not valid BibTeX"),
        ("@book{a, title={A}}\n@book{a, title={B}}", "the entry on line 2 is not valid BibTeX, or repeats a key"),
        ("TY  - JOUR\nTI  - A\nTY  - JOUR\nTI  - B\nER  - \n", "a RIS record does not end with the line `ER  -`."),
    ],
)
def test_malformed_export_is_rejected(source, expected):
    assert capture_error_text(parse_works, source, "refs.txt").startswith(f"refs.txt: {expected}")
