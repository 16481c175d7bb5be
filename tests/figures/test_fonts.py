"""Characters that the bundled fonts lack."""

import json
import sys

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from helpers import make_config, make_frame, require_pdf_support, run_cli

from rocreport.figures.missing_glyphs import report_missing_glyphs

RARE_CHARACTER = "\U00011bc0"  # of the Sunuwar script, which few fonts cover


def write_font(path, character):
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    pen.lineTo((500, 700))
    pen.lineTo((900, 0))
    pen.closePath()
    glyph, names = pen.glyph(), [".notdef", "triangle"]
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(character): "triangle"})
    builder.setupGlyf(dict.fromkeys(names, glyph))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 100)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Triangle", "styleName": "Regular", "psName": "Triangle"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)


@pytest.mark.parametrize(
    ("character", "platform", "expected"),
    [
        ("中", "linux", "Install Noto Sans CJK (on Debian or Ubuntu, `sudo apt install fonts-noto-cjk`)"),
        ("한", "win32", "Download Noto Sans SC, TC, JP or KR from"),
        ("ก", "linux", "Install Noto Sans Thai (on Debian or Ubuntu, `sudo apt install fonts-noto-core`)"),
        ("क", "darwin", "Download Noto Sans Devanagari from"),
        ("🩺", "darwin", "Download Noto Emoji from"),
        ("\uf062", "linux", "No standard font has such a character"),
    ],
)
def test_the_hint_names_a_font_for_the_script(monkeypatch, character, platform, expected):
    monkeypatch.setattr(sys, "platform", platform)
    (warning,) = report_missing_glyphs(character, ["Other", f"Site {character}"], "the PDF")
    assert warning.hint.startswith(expected)
    assert f"(U+{ord(character):04X})" in warning.message and 'in "Site ' in warning.message


@pytest.mark.skipif(sys.platform != "linux", reason="installs a font through XDG_DATA_HOME")
def test_submit_stops_until_a_font_is_installed(tmp_path, monkeypatch):
    require_pdf_support()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    make_frame([3, 5, 6], [1, 2, 4]).to_csv(tmp_path / "data.csv", index=False)
    config = make_config({"name": f"marker {RARE_CHARACTER}"}, data={"file": "data.csv"}, report={"dpi": 150})
    (config_path := tmp_path / "study.yaml").write_text(json.dumps(config, ensure_ascii=False))

    build, submit = run_cli("build", config_path), run_cli("submit", config_path)
    assert (build.returncode, submit.returncode) == (0, 1)
    for process in (build, submit):
        (message,) = process.stderr.split("No installed font")[1:]
        assert 'the figure "flow"' in message and "the PDF" in message
    assert not list(tmp_path.glob("study-submission*"))

    (tmp_path / "fonts").mkdir()
    write_font(tmp_path / "fonts/triangle.ttf", RARE_CHARACTER)
    process = run_cli("submit", config_path)
    assert process.returncode == 0 and "font" not in process.stderr
    assert b"Triangle" in (tmp_path / "study-submission/figures/Figure1.pdf").read_bytes()
