"""The search of a blinded submission's finished files. All names are fictional."""

import io
import json

import docx
import pdfplumber
import pytest
import xlsxwriter
from helpers import ROOT, capture_error_text, make_config, make_frame, require_pdf_support, run_cli, simulate_frame

import rocreport
from rocreport.document.blinding import Masker
from rocreport.study import load_study
from rocreport.workflows.leak_scan import find_leaks
from rocreport.writers.archive import create_zip

AUTHORS = [{"name": "Müller, Anna", "affiliation": "UMCG, Groningen"}, "Nguyen Van Thanh", "Jane Wilson"]


def create_word_file(runs=(), author=""):
    document, buffer = docx.Document(), io.BytesIO()
    document.core_properties.author = author
    for text in runs:
        document.sections[0].header.paragraphs[0].add_run(text)
    document.save(buffer)
    return buffer.getvalue()


def create_workbook(sheet_name="Table 1", cell=""):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        workbook.add_worksheet(sheet_name).write_string(0, 0, cell)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("file_name", "create_content"),
    [
        ("a.docx", lambda: create_word_file(runs=["Mül", "ler"])),
        ("a.docx", lambda: create_word_file(author="Müller")),
        ("a.xlsx", lambda: create_workbook(sheet_name="Müller")),
        ("a.zip", lambda: create_zip({"a.xlsx": create_workbook(cell="by Müller")})),
        ("a.svg", lambda: b"<svg><text>M&#252;ller</text></svg>"),
        ("a.json", lambda: rb'{"M\u00fcller": 1}'),
        ("a.R", lambda: rb'c("M\U{fc}ller")'),
        ("a.tif", lambda: b""),
    ],
)
def test_a_name_is_found_in_each_format(file_name, create_content):
    masker = Masker(load_study(make_config(authors=AUTHORS), has_frame=True))
    (error,) = find_leaks({file_name: create_content()}, {"a.tif": ["Müller"]}, masker)
    assert str(error).startswith(f'{file_name}: the blinded file would contain "Müller" (from authors[1].name)')


def test_a_name_in_a_template_fails_the_submission_and_keeps_the_earlier_one(tmp_path):
    require_pdf_support()
    frame = simulate_frame().replace({"A": "UMCG", "B": "groningen", "C": "Nguyen"})
    config = make_config(
        {"name": "the Müller score"},
        authors=AUTHORS,
        running_head="Muller's Aβ42 study",
        subgroups="site",
        flow={"screened": 125, "excluded": {"Seen by Wilson": 5}},
        not_applicable={"25": "Thanh recorded none."},
        report={"dpi": 150},
    )
    rocreport.submit(config, tmp_path / "out", frame, blind=True)
    text = ""
    for path in (tmp_path / "out").rglob("*.pdf"):
        with pdfplumber.open(path) as pdf:
            text += " ".join(" ".join(page.extract_text_simple() for page in pdf.pages).split())
    text += (tmp_path / "out/results.json").read_text(encoding="utf-8")
    assert not [name for name in ("müller", "muller", "umcg", "groningen", "nguyen", "thanh") if name in text.lower()]
    assert all(part in text for part in ("Aβ42 STUDY", "Seen by [masked]", "[masked] recorded", "(Wilson, 1927)"))

    earlier_files = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    (tmp_path / "custom/styles").mkdir(parents=True)
    stylesheet = (ROOT / "templates/styles/print.css").read_text() + '@page { @bottom-left { content: "J. Wilson" } }'
    (tmp_path / "custom/styles/print.css").write_text(stylesheet)
    config["report"]["templates"] = tmp_path / "custom"
    message = capture_error_text(rocreport.submit, config, tmp_path / "out", frame, True)
    assert 'manuscript.pdf: the blinded file would contain "J. Wilson" (from authors[3].name)' in message
    assert "report.templates" in message
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*") if path.suffix != ".css"} == earlier_files


def test_the_archive_name_identifies_no_author(tmp_path):
    require_pdf_support()
    make_frame([3, 5, 6], [1, 2, 4]).to_csv(tmp_path / "data.csv", index=False)
    config_path = tmp_path / "mueller-2026.yaml"
    config = make_config(
        authors=[*AUTHORS, "Grace Young"], title="Young adults", data={"file": "data.csv"}, report={"dpi": 150}
    )
    config_path.write_text(json.dumps(config))
    process = run_cli("submit", config_path, "--blind")
    assert process.returncode == 0 and (tmp_path / "masked-2026-blinded.zip").exists()
    assert '"Young" was read as a common word, and not masked, in "Young adults".' in process.stderr
    assert 'such as --out "masked-files"' in capture_error_text(
        rocreport.submit, config_path, tmp_path / "UMCG-files", None, True
    )
