"""Conversion of BibTeX and BibLaTeX entries to CSL items."""

import logging
import re
from collections.abc import Iterator, Mapping

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names
from bibtexparser.model import Entry
from pylatexenc import latex2text, latexwalker, macrospec

from rocreport.common.diagnostics import InvalidValueError
from rocreport.common.records import JsonValue

KINDS = frozendict(
    article="article-journal",
    book="book",
    collection="book",
    proceedings="book",
    inbook="chapter",
    incollection="chapter",
    inproceedings="paper-conference",
    conference="paper-conference",
    phdthesis="thesis",
    mastersthesis="thesis",
    thesis="thesis",
    techreport="report",
    report="report",
    online="webpage",
    software="software",
    dataset="dataset",
    unpublished="manuscript",
)
GENRES = frozendict(phdthesis="Doctoral dissertation", mastersthesis="Master’s thesis")
# The fields that can hold each CSL variable, in order of precedence.
TEXT_FIELDS = frozendict(
    {
        "container-title": ("journaltitle", "journal", "booktitle"),
        "container-title-short": ("shortjournal",),
        "volume": ("volume",),
        "page": ("pages", "eid"),
        "edition": ("edition",),
        "version": ("version",),
        "publisher": ("publisher", "school", "institution", "organization", "archiveprefix", "eprinttype"),
        "publisher-place": ("location", "address"),
        "status": ("pubstate",),
        "accessed": ("urldate",),
        "original-date": ("origdate", "origyear"),
    }
)
TAGS_BY_MACRO = frozendict(emph="i", textit="i", mkbibemph="i", textbf="b", textsubscript="sub", textsuperscript="sup")

# Failures are reported as diagnostics instead.
for _name in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


class _LatexDecoder:
    """Converts LaTeX to Unicode text with CSL's formatting tags."""

    def __init__(self) -> None:
        self._parser_context = latexwalker.get_default_latex_context_db()
        signatures = [macrospec.MacroSpec(macro, "{") for macro in TAGS_BY_MACRO] + [macrospec.MacroSpec("href", "{{")]
        self._parser_context.add_context_category("csl", macros=signatures, prepend=True)
        replacements = {macro: f"<{tag}>%s</{tag}>" for macro, tag in TAGS_BY_MACRO.items()}
        replacements |= {"textless": "<", "textgreater": ">", "href": "%(2)s"}
        context = latex2text.get_default_latex_context_db()
        macros = [latex2text.MacroTextSpec(macro, text) for macro, text in replacements.items()]
        context.add_context_category("csl", macros=macros, prepend=True)
        self._converter = latex2text.LatexNodes2Text(latex_context=context)

    def decode_text(self, text: str) -> str:
        if not re.search(r"[\\{}$~`]|--|''", text):  # most fields, for which the parser is needlessly slow
            return text
        # In a field, a bare % or & is a literal character, not a comment or a column separator.
        latex = re.sub(r"(?<!\\)([%&])", r"\\\1", text)
        latex = re.sub(r"\{\\(?:it|em|itshape) ", r"\\textit{", latex)
        return self._converter.latex_to_text(latex, latex_context=self._parser_context)


def parse_bibtex(source: str) -> Iterator[dict[str, JsonValue]]:
    library = parse_string(source)
    for block in library.failed_blocks:
        raise InvalidValueError(
            f"the entry on line {(block.start_line or 0) + 1} is not valid BibTeX, or repeats a key or a field.",
            "Check its braces, commas and key, or export the file again.",
        )
    decoder = _LatexDecoder()
    fields_by_key = {entry.key: _get_fields(entry) for entry in library.entries}
    for entry in library.entries:
        fields = fields_by_key[entry.key]
        if parent := fields_by_key.get(fields.get("crossref", "")):
            fields = {"booktitle": parent.get("title", "")} | parent | fields
        yield _build_item(entry, fields, decoder)


def _get_fields(entry: Entry) -> dict[str, str]:
    return {field.key.lower(): " ".join(str(field.value).split()) for field in entry.fields}


def _build_item(entry: Entry, fields: Mapping[str, str], decoder: _LatexDecoder) -> dict[str, JsonValue]:
    def get_text(*names: str) -> str:
        return decoder.decode_text(next((fields[name] for name in names if fields.get(name)), ""))

    entry_type = entry.entry_type.lower()
    kind = KINDS.get(entry_type, "document")
    is_eprint = "eprint" in fields and "rxiv" in get_text("archiveprefix", "eprinttype").lower()
    if is_eprint and not get_text("journal", "journaltitle", "booktitle"):
        kind = "article"
    url = fields.get("url") or "".join(re.findall(r"https?://[^\s}]+", fields.get("howpublished", ""))[:1])
    item: dict[str, JsonValue] = {variable: get_text(*names) for variable, names in TEXT_FIELDS.items()}
    for role in ("author", "editor", "translator"):
        item[role] = [_parse_name(name, decoder) for name in split_multiple_persons_names(fields.get(role, ""))]
    month = get_text("month")
    return item | {
        "id": entry.key,
        "type": "webpage" if kind == "document" and url and "doi" not in fields else kind,
        "title": ": ".join(filter(None, (get_text("title"), get_text("subtitle")))),
        "issue" if kind == "article-journal" else "number": get_text("number", "issue"),
        "genre": get_text("type") or GENRES.get(entry_type, ""),
        "issued": get_text("date") or f"{get_text('year')} {month} {get_text('day') if month else ''}",
        "DOI": re.sub(r"[\\{}]", "", fields.get("doi", "")),
        "URL": re.sub(r"\\url|[\\{}]", "", url),
    }


def _parse_name(name: str, decoder: _LatexDecoder) -> JsonValue:
    parts = parse_single_name_into_parts(name, strict=False)
    words = {"family": parts.von + parts.last, "given": parts.first, "suffix": parts.jr}
    return {variable: decoder.decode_text(" ".join(value)) for variable, value in words.items()}
