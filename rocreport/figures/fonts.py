"""Selection of installed fonts for the characters that the figures' own font lacks."""

from collections.abc import Iterable
from pathlib import Path

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from rocreport.figures.canvas import FONT_FAMILY

PLACEHOLDER_FONT = "lastresort"  # maps every character to a box


def select_fallback_families(labels: Iterable[str]) -> list[str]:
    """Register and return the families that cover the rest of `labels`. Call it with the rcParams lock held."""
    primary_font = font_manager.get_font(font_manager.findfont(FONT_FAMILY))
    missing = {ord(character) for label in labels for character in label if character != "\n"}
    missing = {code_point for code_point in missing if not primary_font.get_char_index(code_point)}
    if not missing:
        return []
    # matplotlib's cached font list omits every font that was installed after its first run.
    coverage = {
        path: _find_code_points(path, missing) for path in sorted(font_manager.findSystemFonts(), key=_rank_font)
    }
    families = []
    while coverage and coverage[path := max(coverage, key=lambda path: len(coverage[path] & missing))] & missing:
        missing -= coverage.pop(path)
        family = font_manager.ttfFontProperty(FT2Font(path)).name
        registered_paths = {entry.fname for entry in font_manager.fontManager.ttflist}
        for other_path in [path, *(other for other in coverage if coverage[other])]:
            if other_path not in registered_paths and font_manager.ttfFontProperty(FT2Font(other_path)).name == family:
                font_manager.fontManager.addfont(other_path)  # with the family's bold face
        families.append(family)
    return families


def _rank_font(path: str) -> tuple[bool, bool, str]:
    """Among fonts with equal coverage, prefer one that resembles FONT_FAMILY."""
    name = Path(path).name.lower()
    return "sans" not in name, "regular" not in name, path


def _find_code_points(path: str, code_points: set[int]) -> set[int]:
    try:
        font = FT2Font(path)
    except OSError, RuntimeError:  # not a font that FreeType can read
        return set()
    if not font.scalable or PLACEHOLDER_FONT in font.family_name.lower().replace(" ", ""):
        return set()
    return set(filter(font.get_char_index, code_points))
