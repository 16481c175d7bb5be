import random
import struct
import zipfile

import pytest
from data_helpers import get_only_diagnostic, write_data_file
from workbook_helpers import SUFFIXES, index_cells, write_workbook

from rocreport import InputError
from rocreport.readers.files import read_sheet

CELLS = index_cells([["score", "dx"], [3, "ill"], [1, "well"]])


def diagnose_file(path):
    return get_only_diagnostic(read_sheet, path, None, ["score", "dx"])


@pytest.mark.parametrize("encoding", ["utf_8", "utf_8_sig", "utf_16"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\r\n<!DOCTYPE html><html><table><tr><td>score</td></tr></table></html>", "a web page (HTML)"),
        ('<TABLE border="1"><TR><TD>score</TD></TR></TABLE>', "a web page (HTML)"),
        ('MIME-Version: 1.0\nContent-Type: multipart/related; boundary="a"\n\n<html>', "a web archive (MHTML)"),
        ('<?xml version="1.0"?>\n<Workbook xmlns="urn:x"><Table>', "an XML Spreadsheet 2003 document"),
        ('<?xml version="1.0"?>\n<rows/>', "an XML document"),
    ],
)
def test_markup_with_a_workbook_suffix_is_named(tmp_path, content, cause, encoding):
    diagnostic = diagnose_file(write_data_file(tmp_path, content.encode(encoding), "data.xls"))
    assert diagnostic.message == f"the file is {cause}, not a workbook or delimited text."
    assert diagnostic.hint.startswith("Open it in Excel or LibreOffice, and save it as .xlsx or CSV.")


def test_heading_in_angle_brackets_is_not_markup(tmp_path):
    path = write_data_file(tmp_path, "<ID>,score,dx\n1,3,ill\n", "data.xlsx")
    assert read_sheet(path, None, ["score"]).columns["score"].list_texts() == ["3"]


def test_zero_filled_file_is_reported_as_damaged(tmp_path):
    assert "damaged" in diagnose_file(write_data_file(tmp_path, bytes(5000), "data.xlsx")).message


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_truncated_archive_cannot_be_unzipped(tmp_path, suffix):
    path = write_workbook(tmp_path / f"data.{suffix}", CELLS)
    path.write_bytes(path.read_bytes()[:-100])
    assert diagnose_file(path).message.startswith("the file cannot be unzipped, so it is probably incomplete")


def test_corrupt_member_cannot_be_unzipped(tmp_path):
    path = write_workbook(tmp_path / "data.xlsx", CELLS)
    content = bytearray(path.read_bytes())
    content[content.index(b"xl/worksheets/sheet1.xml") + 100] ^= 0xFF
    path.write_bytes(content)
    assert diagnose_file(path).message.startswith("the file cannot be unzipped")


def test_other_archive_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.xlsx", "w") as archive:
        archive.writestr("export.csv", "score,dx")
    assert diagnose_file(tmp_path / "data.xlsx").message == 'the file is a ZIP archive of "export.csv", not a workbook.'


def test_encrypted_ods_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.ods", "w") as archive:
        archive.writestr("META-INF/manifest.xml", "<manifest:encryption-data/>")
    assert diagnose_file(tmp_path / "data.ods").code == "encrypted-file"


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_truncation_at_any_length_gives_a_diagnostic(tmp_path, suffix):
    path = write_workbook(tmp_path / f"data.{suffix}", CELLS)
    content = path.read_bytes()
    for size in random.Random(1).sample(range(8, len(content) // 2), 30):
        path.write_bytes(content[:size])
        with pytest.raises(InputError, match="incomplete or damaged"):
            read_sheet(path, None, ["score", "dx"])


def test_encrypted_xlsx_is_named(tmp_path):
    path = write_workbook(tmp_path / "data.xls", CELLS)
    content = bytearray(path.read_bytes())
    # Rename the stream: a directory entry starts with a 64-byte name and its size.
    offset = content.index("Workbook".encode("utf_16_le"))
    struct.pack_into("<64sH", content, offset, "EncryptedPackage".encode("utf_16_le"), 34)
    diagnostic = diagnose_file(write_data_file(tmp_path, bytes(content), "data.xlsx"))
    assert (diagnostic.code, diagnostic.message) == ("encrypted-file", "the workbook is protected by a password.")


def test_encrypted_xls_is_named(tmp_path):
    path = write_workbook(tmp_path / "data.xls", CELLS)
    # Replace the InterfaceHdr and Mms records with an RC4 FilePass record of the same size.
    file_pass = struct.pack("<6H", 0x2F, 8, 1, 1, 1, 0)
    path.write_bytes(path.read_bytes().replace(struct.pack("<6H", 0xE1, 2, 1200, 0xC1, 2, 0), file_pass))
    assert diagnose_file(path).code == "encrypted-file"
