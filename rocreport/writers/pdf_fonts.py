"""The fonts of the PDF. They are the only files that WeasyPrint may load."""

import atexit
import importlib.util
import io
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

import pydyf
import weasyprint
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher, URLFetcherResponse

FONT_SIGNATURES = (b"\0\1\0\0", b"true", b"OTTO")
CREATED_FIELD, MODIFIED_FIELD = slice(20, 28), slice(28, 36)  # of an OpenType `head` table


class _BundledFontFetcher(URLFetcher):  # type: ignore[misc]
    def fetch(self, url: str, headers: Mapping[str, str] | None = None) -> URLFetcherResponse:
        if path := _list_bundled_fonts().get(url):
            return URLFetcherResponse(url, path.read_bytes())
        return super().fetch(url, headers)


@cache
def get_url_fetcher() -> URLFetcher:
    """Return a fetcher that loads `data:` URLs and the bundled fonts, and raises an error for any other URL."""
    return _BundledFontFetcher(allowed_protocols={"data"}, fail_on_errors=True)


@cache
def _list_bundled_fonts() -> dict[str, Path]:
    """matplotlib includes a typeface similar to Times, so the page breaks are the same on every computer."""
    module_spec = importlib.util.find_spec("matplotlib")
    assert module_spec and module_spec.origin
    font_directory = Path(module_spec.origin).parent / "mpl-data/fonts/ttf"
    return {f"rocreport:{path.name}": path for path in font_directory.glob("*.ttf")}


@lru_cache(maxsize=4)
def get_font_configuration(stylesheet: str) -> FontConfiguration:
    """Cached for each `stylesheet`, because creation is slow and Pango never frees a configuration's memory."""
    return FontConfiguration()


atexit.register(get_font_configuration.cache_clear)  # WeasyPrint then deletes its temporary copies of the fonts


def reset_font_timestamps(document: weasyprint.Document, pdf: pydyf.PDF) -> None:
    """Make the PDF reproducible by setting each embedded font's modification time to its creation time.

    WeasyPrint stores the current time in variable fonts, in color fonts and, without HarfBuzz-Subset, in all fonts.
    """
    for stream in pdf.objects:
        is_font = isinstance(stream, pydyf.Stream) and (
            "Length1" in stream.extra or stream.extra.get("Subtype") == "/OpenType"
        )
        if is_font and stream.stream[0].startswith(FONT_SIGNATURES):
            stream.stream = [_reset_timestamp(stream.stream[0])]
            if "Length1" in stream.extra:
                stream.extra["Length1"] = len(stream.stream[0])


def _reset_timestamp(font_file: bytes) -> bytes:
    font = TTFont(io.BytesIO(font_file), recalcBBoxes=False, recalcTimestamp=False)
    data = bytearray(font.getTableData("head"))
    data[MODIFIED_FIELD] = data[CREATED_FIELD]
    font["head"] = table = DefaultTable("head")  # not parsed, because the parser logs warnings about old dates
    table.data = bytes(data)
    buffer = io.BytesIO()
    font.save(buffer, reorderTables=None)  # recomputes the checksums
    return buffer.getvalue()
