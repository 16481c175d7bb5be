"""The works that can be cited, parsed from the built-in CSL-JSON file and the author's bibliography."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from rocreport.common.diagnostics import Diagnostic, InputError, InvalidValueError, SourceLocation
from rocreport.common.limits import MAX_REFERENCES_BYTES
from rocreport.common.messages import quote_value
from rocreport.common.records import JsonValue
from rocreport.common.text import normalize_whitespace
from rocreport.common.text_files import create_file_error, read_text
from rocreport.document.rich_text import strip_tags
lazy from rocreport.document.bibtex_reader import parse_bibtex
lazy from rocreport.document.ris_reader import parse_ris

type CslObject = Mapping[str, JsonValue]

DOI_RESOLVER = "https://doi.org/"
ET_AL = "et al."  # the last name of a list that the bibliography file truncates
EXPORT_HINT = "In Zotero, export the collection in the format CSL JSON."
KINDS_WITH_FULL_DATE = frozenset({"webpage", "post-weblog", "article-newspaper", "article-magazine"})
IN_PRESS_PATTERN = re.compile(r"in ?press|forthcoming|accepted", re.IGNORECASE)
PREPRINT_SERVER_PATTERN = re.compile(r"\w*(?:rxiv)|research square|ssrn", re.IGNORECASE)
MAX_JOINED_INITIAL_COUNT = 3  # a longer word in capitals is a given name
# Not calendar.month_name, which follows the locale.
MONTH_NAMES = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)


@dataclass(frozen=True, kw_only=True)
class Person:
    family: str  # or an organization's name
    given: str = ""
    suffix: str = ""

    @property
    def is_group(self) -> bool:
        return not self.given

    @property
    def initials(self) -> str:
        """The given names abbreviated: "Jean-Paul Ali" becomes "J.-P. A.", and "JA" becomes "J. A."."""
        names: list[str] = []
        for word in self.given.replace(".-", "-").replace(".", " ").split():
            is_joined_initials = word.isupper() and word.isalpha() and len(word) <= MAX_JOINED_INITIAL_COUNT
            names += list(word) if is_joined_initials else [word]
        return " ".join("-".join(f"{part[0]}." for part in name.split("-") if part) for name in names)


@dataclass(frozen=True)
class Date:
    """A part that is unknown is empty."""

    year: str = ""
    month: str = ""  # the English name
    day: str = ""


@dataclass(frozen=True, kw_only=True)
class Work:
    """A CSL item as plain text. A variable that the item lacks is empty."""

    kind: str  # the CSL type
    authors: tuple[Person, ...]
    editors: tuple[Person, ...]
    translators: tuple[Person, ...]
    issued: Date
    accessed: Date
    original_year: str
    status: str  # such as "Advance online publication"
    is_in_press: bool
    title: str
    rich_title: str  # with its formatting tags, not escaped
    container_title: str
    container_abbreviation: str
    volume: str
    issue: str
    pages: str  # a range with a hyphen, one page, or an article number
    edition: str
    genre: str
    number: str
    version: str
    publisher: str
    publisher_place: str
    doi: str
    url: str

    @property
    def year(self) -> str:
        return self.issued.year

    @property
    def month(self) -> str:
        """Empty unless the work is cited with its full date, like `day`."""
        return self.issued.month if self.kind in KINDS_WITH_FULL_DATE else ""

    @property
    def day(self) -> str:
        return self.issued.day if self.kind in KINDS_WITH_FULL_DATE else ""

    @property
    def is_preprint(self) -> bool:
        """Zotero exports a preprint with the CSL type `article`."""
        return self.kind == "article"

    @property
    def creators(self) -> tuple[Person, ...]:
        """The authors or, for a whole edited work, its editors."""
        return self.authors or (() if self.container_title else self.editors)

    @property
    def link_url(self) -> str:
        if self.doi:
            return DOI_RESOLVER + quote(self.doi, safe="/():;")
        return self.url if self.url.startswith(("http://", "https://")) else ""

    @property
    def deduplication_key(self) -> tuple[str, str]:
        first_surname = self.creators[0].family if self.creators else ""
        return re.sub(r"\W", "", self.title + first_surname).casefold(), self.year


def load_works(method_source: str, bibliography_path: Path | None) -> dict[str, Work]:
    """Return the works by citation key. `method_source` is the text of references.json."""
    method_works = parse_works(method_source, "references.json")
    if bibliography_path is None:
        return method_works
    author_works = parse_works(read_text(bibliography_path, MAX_REFERENCES_BYTES), str(bibliography_path))
    # A work in both files resolves to the built-in record, so that the reference list has it once.
    by_doi = {work.doi.casefold(): work for work in method_works.values() if work.doi}
    by_deduplication_key = {work.deduplication_key: work for work in method_works.values()}
    return {
        key: by_doi.get(work.doi.casefold()) or by_deduplication_key.get(work.deduplication_key, work)
        for key, work in author_works.items()
    } | method_works


def parse_works(source: str, file_name: str) -> dict[str, Work]:
    works: dict[str, Work] = {}
    for item_number, item in enumerate(_parse_items(source, file_name), 1):
        try:
            work = _parse_work(item)
        except InvalidValueError as error:
            raise _create_error(file_name, f"in reference {item_number}, {error.message}") from None
        for key in _list_citation_keys(item):
            if works.setdefault(key, work) != work:
                raise InputError(
                    Diagnostic(
                        code="duplicate-citation-key",
                        location=SourceLocation(file=file_name),
                        message=f"two different works have the citation key {quote_value(key)}.",
                        hint="Give each work a unique key.",
                    )
                )
    return works


def _parse_items(source: str, file_name: str) -> list[CslObject]:
    """The format is detected from the content, since EndNote saves its exports as .txt."""
    try:
        if re.search(r"(?m)^TY  - ", source):
            return list(parse_ris(source))
        if re.search(r"(?m)^[ \t]*@\w+[ \t]*[{(]", source):
            return list(parse_bibtex(source))
    except InvalidValueError as error:
        raise create_file_error(Path(file_name), "invalid-bibliography", error.message, error.hint) from None
    return _parse_json_items(source, file_name)


def _parse_json_items(source: str, file_name: str) -> list[CslObject]:
    """`source` holds a list of items, an object with that list under `items`, or a single item."""
    try:
        root = json.loads(source)
    except json.JSONDecodeError as error:
        raise _create_error(
            file_name, f"the file is not BibTeX, RIS or valid JSON ({error.msg}).", error.lineno
        ) from None
    except RecursionError, ValueError:  # the parser's limits on nesting depth and on an integer's digits
        root = None
    items = root.get("items", [root]) if isinstance(root, dict) else root
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise _create_error(file_name, "the file is not a list of CSL-JSON references.")
    return items


def _create_error(file_name: str, message: str, line: int | None = None) -> InputError:
    location = SourceLocation(file=file_name, line=line)
    return InputError(Diagnostic(code="invalid-bibliography", location=location, message=message, hint=EXPORT_HINT))


def _list_citation_keys(item: CslObject) -> list[str]:
    """Zotero exports its Extra field as `note`."""
    note_keys = re.findall(r"(?im)^citation key: *(\S+)", str(item.get("note", "")))
    return [str(key) for key in (item.get("id"), item.get("citation-key"), *note_keys) if key is not None]


def _parse_work(item: CslObject) -> Work:
    kind, container_title = _get_text(item, "type"), _get_text(item, "container-title")
    publisher, issued = _get_text(item, "publisher"), _parse_date(item.get("issued"))
    # Databases export a preprint as an article in a journal that has the server's name.
    if kind in ("article", "article-journal") and PREPRINT_SERVER_PATTERN.match(container_title):
        kind, publisher, container_title = "article", container_title.split(":")[0].strip(), ""
    elif kind == "article" and container_title:
        kind = "article-journal"
    # Zotero has no field for these variables, so its users type them in Extra.
    note_variables = re.findall(r"(?im)^(status|original[ -]date): *(.+)", str(item.get("note", "")))
    item = {name.lower().replace(" ", "-"): value for name, value in note_variables} | dict(item)
    status = _get_text(item, "status")
    rich_title = _get_rich_text(item, "title").removesuffix(".")
    abbreviation = _get_text(item, "container-title-short", "journalAbbreviation", "container-title")
    return Work(
        kind=kind,
        authors=_parse_people(item, "author"),
        editors=_parse_people(item, "editor"),
        translators=_parse_people(item, "translator"),
        issued=issued,
        accessed=_parse_date(item.get("accessed")),
        original_year=_parse_date(item.get("original-date")).year,
        status=status,
        is_in_press=bool(IN_PRESS_PATTERN.search(f"{status} {item.get('issued')}")),
        title=strip_tags(rich_title),
        rich_title=rich_title,
        container_title=container_title,
        container_abbreviation=abbreviation.replace(".", ""),
        volume=_get_text(item, "volume"),
        issue=_get_text(item, "issue"),
        pages=_normalize_pages(_get_text(item, "page")) or _get_text(item, "number"),
        edition=_get_text(item, "edition"),
        genre=_get_text(item, "genre"),
        number=_get_text(item, "number"),
        version=_get_text(item, "version"),
        publisher=publisher,
        publisher_place=_get_text(item, "publisher-place"),
        doi=re.sub(r"^(https?://(dx\.)?doi\.org/|doi: ?)", "", _get_text(item, "DOI")),
        url=_get_text(item, "URL"),
    )


def _normalize_pages(pages: str) -> str:
    """Join each range with a hyphen, and expand PubMed's abbreviated ranges: 1123-9 becomes 1123-1129."""

    def expand_range(match: re.Match[str]) -> str:
        prefix, first, last = match.groups()
        last = first[: max(0, len(first) - len(last))] + last
        return f"{prefix}{first}-{prefix}{last}" if int(last) > int(first) else match[0]

    return re.sub(r"\b([A-Za-z]?)(\d{1,9})-\1?(\d{1,9})\b", expand_range, re.sub(r" ?[-–]+ ?", "-", pages))


def _get_rich_text(csl_object: CslObject, *variables: str) -> str:
    """Return the first of `variables` that is not empty."""
    value = next((csl_object[variable] for variable in variables if csl_object.get(variable)), "")
    return normalize_whitespace(str(value[0] if isinstance(value, list) else value))


def _get_text(csl_object: CslObject, *variables: str) -> str:
    return normalize_whitespace(strip_tags(_get_rich_text(csl_object, *variables)))


def _parse_people(item: CslObject, role: str) -> tuple[Person, ...]:
    names = item.get(role) or []
    people = []
    for name in names if isinstance(names, list) else [None]:
        if not isinstance(name, dict):
            raise InvalidValueError(f"`{role}` is not a list of names, each with `family` and `given` or `literal`.")
        particle = _get_text(name, "non-dropping-particle", "dropping-particle")
        family = f"{particle} {_get_text(name, 'family', 'literal')}".strip()
        if family == "others":  # BibTeX's notation
            family = ET_AL
        people.append(Person(family=family, given=_get_text(name, "given"), suffix=_get_text(name, "suffix")))
    return tuple(people)


def _parse_date(value: JsonValue) -> Date:
    """Searching the JSON text covers `date-parts`, `raw` and `literal` alike. A range gives its start."""
    text = json.dumps(value, ensure_ascii=False).split("]")[0]
    if not (match := re.search(r"(\d{4})(?:[-/, \"]+(\d\d?)\b(?:[-/, \"]+(\d\d?)(?!\d))?)?", text)):
        return Date()
    year, month, day = match[1], int(match[2] or 0), int(match[3] or 0)
    if 1 <= month <= len(MONTH_NAMES):
        return Date(year, MONTH_NAMES[month - 1], str(day or ""))
    month_name = next((name for name in MONTH_NAMES if re.search(rf"(?i)\b{name[:3]}", text)), "")
    day_match = re.search(r"\b0?([1-9]\d?)\b", text) if month_name else None
    return Date(year, month_name, day_match[1] if day_match else "")
