"""The diagnostic for characters that no installed font has, in a figure or in the PDF."""

import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

lazy from fontTools.unicodedata import script, script_name

from rocreport.common.diagnostics import Diagnostic, Severity
from rocreport.common.messages import format_list, quote_value

MISSING_GLYPH_CODE = "missing-glyph"
EXCERPT_MARGIN = 20
CJK_FONT, EMOJI_FONT = "Noto Sans CJK", "Noto Emoji"
CJK_SCRIPTS = frozenset({"Bopo", "Hang", "Hani", "Hira", "Kana"})
FIRST_EMOJI = "\U0001f300"
DEBIAN_PACKAGES = {CJK_FONT: "fonts-noto-cjk", EMOJI_FONT: "fonts-symbola"}


@dataclass(frozen=True, kw_only=True)
class _GlyphWarning(Diagnostic):
    characters: tuple[str, ...]
    excerpts: tuple[str, ...]
    containers: tuple[str, ...]


def report_missing_glyphs(characters: Iterable[str], texts: Sequence[str], container: str) -> Iterator[Diagnostic]:
    """Yield a warning for each font that is needed. `texts` are the labels or paragraphs of `container`."""
    characters_by_font = defaultdict(list)
    for character in sorted(set(characters)):
        characters_by_font[_suggest_font(character)].append(character)
    for missing in characters_by_font.values():
        excerpts = [
            text[max(0, offset - EXCERPT_MARGIN) : offset + EXCERPT_MARGIN]
            for text in texts
            if (offset := next((index for index, item in enumerate(text) if item in missing), None)) is not None
        ]
        yield _create_glyph_warning(missing, excerpts, [container])


def merge_glyph_warnings(diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    """Yield the other diagnostics, and then one warning for each font that is needed."""
    warnings_by_hint = defaultdict(list)
    for diagnostic in diagnostics:
        if isinstance(diagnostic, _GlyphWarning):
            warnings_by_hint[diagnostic.hint].append(diagnostic)
        else:
            yield diagnostic
    for warnings in warnings_by_hint.values():
        yield _create_glyph_warning(
            [character for warning in warnings for character in warning.characters],
            [excerpt for warning in warnings for excerpt in warning.excerpts],
            [container for warning in warnings for container in warning.containers],
        )


def _create_glyph_warning(characters: Iterable[str], excerpts: Iterable[str], containers: Iterable[str]) -> Diagnostic:
    """`characters` all need the same font."""
    characters = tuple(sorted(set(characters)))
    excerpts, containers = tuple(dict.fromkeys(excerpts)), tuple(dict.fromkeys(containers))
    font = _suggest_font(characters[0])
    names = format_list(f"{item if item.isprintable() else ''} (U+{ord(item):04X})".strip() for item in characters)
    context = f", in {format_list(map(quote_value, excerpts), 3)}" if excerpts else ""
    return _GlyphWarning(
        code=MISSING_GLYPH_CODE,
        severity=Severity.WARNING,
        message=f"No installed font has {names}, so {format_list(containers)} would show boxes{context}.",
        hint=_format_install_hint(font) if font else "No standard font has such a character: delete or retype it.",
        characters=characters,
        excerpts=excerpts,
        containers=containers,
    )


def _suggest_font(character: str) -> str | None:
    """Return the Noto family for the script of `character`, or None for a private-use or unassigned code point."""
    category, script_code = unicodedata.category(character), script(character)
    if category.startswith("C"):
        return None
    if category == "So" and (character >= FIRST_EMOJI or unicodedata.east_asian_width(character) == "W"):
        return EMOJI_FONT
    if script_code in CJK_SCRIPTS or unicodedata.east_asian_width(character) in ("W", "F", "H"):
        return CJK_FONT
    if category == "Sm" or unicodedata.name(character, "").startswith("MATHEMATICAL"):
        return "Noto Sans Math"
    if category == "So" and script_code == "Zyyy":
        return "Noto Sans Symbols and Noto Sans Symbols 2"
    if script_code in ("Cyrl", "Grek", "Latn", "Zinh", "Zyyy"):
        return "Noto Sans"
    return f"Noto {'Serif' if script_code == 'Tibt' else 'Sans'} {script_name(script_code)}"


def _format_install_hint(font: str) -> str:
    if sys.platform == "linux":
        package = DEBIAN_PACKAGES.get(font, "fonts-noto-core")
        name = "Symbola" if font == EMOJI_FONT else font  # Debian has only the color version of Noto Emoji
        return f"Install {name} (on Debian or Ubuntu, `sudo apt install {package}`), or change the text."
    name = "Noto Sans SC, TC, JP or KR" if font == CJK_FONT else font
    return f"Download {name} from https://fonts.google.com/noto, open the file and click Install; or change the text."
