"""The encoding, content type and size of a text file."""

import subprocess
import sys

import pytest
from data_helpers import CLEAN_CSV, get_only_diagnostic, load_file_cohort, write_data_file

from rocreport.common import limits
from rocreport.readers import text_scan
from rocreport.readers.files import read_sheet


def format_site_csv(sites):
    return "score;dx;site\n" + "".join(
        f"{index};{['ill', 'well'][index % 2]};{sites[index % 2]}\n" for index in range(8)
    )


@pytest.mark.parametrize(
    ("encoding", "sites"),
    [
        ("utf-8", ["Łódź", "北京"]),
        ("utf-16-be", ["Łódź", "Gdańsk"]),
        ("cp1252", ["A Coruña", "Málaga"]),
        ("cp1252", ["Zürich", "Genève"]),
        ("cp1252", ["µg/L", "37 °C"]),
        ("cp1252", ["Århus", "l’hôpital"]),
        ("cp1252", ["Größe", "à"]),
        ("gb18030", ["男", "女"]),
        ("cp932", ["あり", "なし"]),
        ("cp1251", ["Москва", "Казань"]),
        ("cp1253", ["Αθήνα", "Πάτρα"]),
        ("gb18030", ["北京", "上海"]),
        ("cp932", ["東京", "大阪"]),
        ("cp949", ["서울", "부산"]),
    ],
)
def test_encoding_is_detected(tmp_path, encoding, sites):
    sheet = read_sheet(write_data_file(tmp_path, format_site_csv(sites).encode(encoding)), None, ["site"])
    assert (sheet.layout.encoding, sheet.columns["site"].list_texts()[:2]) == (encoding, sites)


@pytest.mark.parametrize("block_size", range(20, 26))
def test_block_boundary_inside_a_character_keeps_utf8(tmp_path, monkeypatch, block_size):
    monkeypatch.setattr(text_scan, "BLOCK_SIZE", block_size)
    path = write_data_file(tmp_path, format_site_csv(["北京", "上海"]))
    assert read_sheet(path, None, ["site"]).layout.encoding == "utf-8"


def test_utf8_does_not_import_the_detector(tmp_path):
    path = write_data_file(tmp_path, format_site_csv(["Zürich", "Genève"]))
    code = (
        "import sys, pathlib; from rocreport.readers.files import read_sheet;"
        "read_sheet(pathlib.Path(sys.argv[1]), None, None); print('chardet' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True) == "False\n"


def test_declared_encoding_is_used(tmp_path):
    path = write_data_file(tmp_path, CLEAN_CSV.replace("well", "zdrów łagodny").encode("cp1250"))
    sheet = load_file_cohort(path, data={"encoding": "Windows-1250"}).sheet
    assert (sheet.layout.encoding, sheet.columns["dx"].list_texts()[-1]) == ("cp1250", "zdrów łagodny")


@pytest.mark.parametrize(
    ("actual", "declared"), [("cp1252", "utf-8"), ("utf-8-sig", "cp1250"), ("utf-16", "cp1252"), ("utf-8", "utf-16")]
)
def test_invalid_declared_encoding_is_rejected(tmp_path, actual, declared):
    path = write_data_file(tmp_path, CLEAN_CSV.replace("well", "guéri").encode(actual))
    diagnostic = get_only_diagnostic(load_file_cohort, path, data={"encoding": declared})
    assert (diagnostic.code, diagnostic.key_path) == ("wrong-encoding", ("data", "encoding"))


@pytest.mark.parametrize("encoding", ["polish", "ANSI", "base64", "idna", "undefined"])
def test_unknown_encoding_is_rejected(tmp_path, encoding):
    diagnostic = get_only_diagnostic(load_file_cohort, tmp_path / "data.csv", data={"encoding": encoding})
    assert f'"{encoding}" is not a known encoding' in diagnostic.message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        ("\n<!DOCTYPE html>\n<html><body>Sign in</body></html>", "HTML"),
        ("<TABLE border=1><tr><td>score</td></tr></TABLE>", "HTML"),
        ('<?xml version="1.0"?><Workbook/>', "XML"),
        ("<rows>\n <row score='1'/>\n</rows>", "XML"),
    ],
)
def test_markup_is_named(tmp_path, text, expected_text, encoding):
    diagnostic = get_only_diagnostic(load_file_cohort, write_data_file(tmp_path, text.encode(encoding)))
    assert diagnostic.code == "invalid-file-format" and expected_text in diagnostic.message


def test_heading_in_angle_brackets_is_not_markup(tmp_path):
    assert len(load_file_cohort(write_data_file(tmp_path, CLEAN_CSV.replace("id", "<id>"))).sheet.row_numbers) == 6


OVERSIZED_FILES = {
    "one line": (lambda: "1," * limits.MAX_LINE_BYTES, "line-too-long", "5 MB"),
    "last line": (lambda: CLEAN_CSV + "x" * (limits.MAX_LINE_BYTES + 1) + "\n", "line-too-long", "5 MB"),
    "cell with line breaks": (lambda: CLEAN_CSV + '"' + "text\n" * 50_000, "invalid-quoting", "131,072 characters"),
    "wide data row": (lambda: CLEAN_CSV + "1," * 50_000, "too-many-columns", "20,000 columns"),
}


@pytest.mark.parametrize("name", OVERSIZED_FILES)
def test_oversized_input_names_its_limit(tmp_path, name):
    create_text, expected_code, expected_text = OVERSIZED_FILES[name]
    diagnostic = get_only_diagnostic(load_file_cohort, write_data_file(tmp_path, create_text()))
    assert diagnostic.code == expected_code and expected_text in diagnostic.message
