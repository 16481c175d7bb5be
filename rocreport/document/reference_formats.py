"""The punctuated text of a reference's elements in each format. references.html orders and italicizes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from rocreport.document.bibliography import DOI_RESOLVER, ET_AL, Date, Person, Work
from rocreport.document.names import to_title_case
from rocreport.document.reference_list import ReferenceEntry
from rocreport.document.rich_text import capitalize_subtitle, lowercase_subtitle, render_rich_text

type Layout = Literal["article", "chapter", "standalone"]

CHAPTER_KINDS = frozenset({"chapter", "paper-conference", "entry-encyclopedia"})
APA_STANDALONE_KINDS = frozenset({"webpage", "post-weblog", "report", "thesis", "dataset", "software"})
WEBSITE_KINDS = frozenset({"webpage", "post-weblog"})
APA_MAX_NAME_COUNT = 20
AMA_MAX_NAME_COUNT = 6
AMA_TRUNCATED_NAME_COUNT = 3
ORDINAL_SUFFIXES = frozendict({"1": "st", "2": "nd", "3": "rd"})


@dataclass(frozen=True, kw_only=True)
class Reference:
    """An element that the work lacks is empty. `work` has the fields without punctuation."""

    work: Work
    number: int
    layout: Layout
    creators: str
    title: str
    title_markup: Markup  # `title` with all of its italics
    title_suffix: str  # follows `title` in roman type, and includes the closing period
    editors: str  # of the container of a chapter
    container_title: str
    is_container_italic: bool = True
    container_suffix: str  # follows `container_title` (APA: and the volume) in roman type
    date: str  # empty in AMA format, where `publication` includes it
    publication: str
    link_text: str
    closing_note: str = ""  # follows the link


def format_apa_reference(entry: ReferenceEntry) -> Reference:
    work = entry.work
    layout = "standalone" if work.kind in APA_STANDALONE_KINDS else _get_layout(work)
    creators = _format_apa_names(work.creators)
    if work.creators and not work.authors:
        creators += f" {_format_apa_editor_role(work)}"
    pages = work.pages.replace("-", "–")
    translators = _format_apa_contributors(work.translators, "Trans.")
    title_suffix = _add_affixes(" (", translators, ").") or _get_closing_period(work.title)
    container_suffix = publisher = ""
    match layout:
        case "article":
            is_article_number = "-" not in work.pages and not work.pages.isdigit()
            locator = _add_affixes(", Article " if is_article_number else ", ", pages)
            container_suffix = f"{_add_affixes('(', work.issue, ')')}{locator}."
            if _is_advance_publication(work):
                publisher = "Advance online publication"
        case "chapter":
            details = [_format_edition(work), _add_affixes("Vol. ", work.volume), _add_affixes("pp. ", pages)]
            container_suffix = _add_affixes(" (", _join_nonempty(", ", *details), ")") + "."
            publisher = work.publisher
        case "standalone":
            title_suffix = _add_affixes("", _format_apa_description(work), ".") or title_suffix
            publisher = work.publisher or work.container_title
            # The entry already names a thesis's institution, and a publisher that is the author.
            if work.kind == "thesis" or (work.creators and publisher == work.creators[0].family):
                publisher = ""
    # Only a source that can change without a new date needs its retrieval date.
    has_retrieval_date = work.link_url and not (work.year or work.doi or work.is_in_press)
    retrieval = _add_affixes("Retrieved ", _format_date(work.accessed), ", from") if has_retrieval_date else ""
    return Reference(
        work=work,
        number=entry.number,
        layout=layout,
        creators=creators + _get_closing_period(creators),
        title=capitalize_subtitle(work.title),
        title_markup=render_rich_text(work.rich_title, capitalize_subtitle, is_italic=layout == "standalone"),
        title_suffix=title_suffix,
        editors=_format_apa_editors(work),
        container_title=work.container_title,
        container_suffix=container_suffix,
        date=f"({_join_nonempty(', ', entry.year_label, _join_nonempty(' ', work.month, work.day))}).",
        publication=_join_nonempty(" ", publisher + _get_closing_period(publisher), retrieval),
        link_text=_add_affixes(DOI_RESOLVER, work.doi) or work.url,
        closing_note=_add_affixes("(Original work published ", work.original_year, ")"),
    )


def format_ama_reference(entry: ReferenceEntry) -> Reference:
    work = entry.work
    is_online_only = work.is_preprint or work.kind in WEBSITE_KINDS
    layout = "article" if is_online_only else _get_layout(work)
    editors = _add_affixes("", _format_ama_names(work.editors), ", eds." if len(work.editors) > 1 else ", ed.")
    is_standalone, is_article = layout == "standalone", layout == "article"
    convert_case = to_title_case if is_standalone else lowercase_subtitle
    container_title = work.container_abbreviation if is_article else to_title_case(work.container_title)
    if is_online_only:
        container_title = work.container_title or work.publisher
    publication = _join_nonempty(
        " ",
        editors if is_standalone and work.authors else "",
        _add_affixes("", _format_ama_names(work.translators), ", trans."),
        _format_ama_issue(work) if is_article else _format_ama_imprint(work),
        _add_affixes("Originally published ", work.original_year, "."),
        _add_affixes("Accessed ", _format_date(work.accessed), ".") if work.link_url and not work.doi else "",
    )
    return Reference(
        work=work,
        number=entry.number,
        layout=layout,
        creators=_add_affixes("", _format_ama_names(work.authors), ".") or (editors if work.creators else ""),
        title=convert_case(work.title),
        title_markup=render_rich_text(work.rich_title, convert_case, is_italic=is_standalone),
        title_suffix=_get_closing_period(work.title),
        editors=editors,
        container_title=container_title,
        is_container_italic=work.kind not in WEBSITE_KINDS,
        container_suffix=_get_closing_period(container_title),
        date="",
        publication=publication,
        link_text=_add_affixes("doi:", work.doi) or work.url,
    )


REFERENCE_FORMATTERS: frozendict[str, Callable[[ReferenceEntry], Reference]] = frozendict(
    apa=format_apa_reference, ama=format_ama_reference
)


def _get_layout(work: Work) -> Layout:
    if not work.container_title:
        return "standalone"
    return "chapter" if work.kind in CHAPTER_KINDS else "article"


def _is_advance_publication(work: Work) -> bool:
    return any(phrase in work.status.lower() for phrase in ("advance", "ahead of print", "online first"))


def _format_date(date: Date) -> str:
    return _join_nonempty(" ", date.month, _add_affixes("", date.day, ","), date.year)


def _format_apa_names(people: Sequence[Person]) -> str:
    names = [_join_nonempty(", ", person.family, person.initials, person.suffix) for person in people]
    if names[1:] and people[-1].family == ET_AL:
        return ", ".join(names)
    if len(names) > APA_MAX_NAME_COUNT:
        return f"{', '.join(names[: APA_MAX_NAME_COUNT - 1])}, . . . {names[-1]}"
    return f"{', '.join(names[:-1])}, & {names[-1]}" if len(names) > 1 else "".join(names)


def _format_apa_contributors(people: Sequence[Person], role: str = "") -> str:
    """Editors and translators are named with their initials first."""
    names = [_join_nonempty(" ", person.initials, person.family) for person in people]
    text = f"{', '.join(names[:-1])}, & {names[-1]}" if len(names) > 2 else " & ".join(names)
    return _add_affixes("", text, _add_affixes(", ", role))


def _format_apa_editors(work: Work) -> str:
    return _add_affixes("", _format_apa_contributors(work.editors), f" {_format_apa_editor_role(work)},")


def _format_apa_editor_role(work: Work) -> str:
    return "(Eds.)" if len(work.editors) > 1 else "(Ed.)"


def _format_apa_description(work: Work) -> str:
    """Return the contributors, edition and numbers in parentheses, and the type of work in brackets."""
    identifiers = _join_nonempty(
        "; ",
        _format_apa_contributors(work.editors if work.authors else (), _format_apa_editor_role(work).strip("()")),
        _format_apa_contributors(work.translators, "Trans."),
        _join_nonempty(", ", _format_edition(work), _add_affixes("Vol. ", work.volume if work.kind == "book" else "")),
        _add_affixes("Version ", work.version),
        _add_affixes("Report No. ", work.number) if work.kind == "report" else "",
        work.number if work.is_preprint else "",
    )
    type_labels = {
        "thesis": _join_nonempty(", ", work.genre or "Thesis", work.publisher),
        "software": "Computer software",
        "dataset": "Data set",
    }
    return _add_affixes(" (", identifiers, ")") + _add_affixes(" [", type_labels.get(work.kind, ""), "]")


def _format_ama_names(people: Sequence[Person]) -> str:
    names = [
        _join_nonempty(
            " ", person.family, person.initials.translate(str.maketrans("", "", ". -")), person.suffix.replace(".", "")
        )
        for person in people
    ]
    if names[1:] and people[-1].family == ET_AL:
        return ", ".join([*names[:-1][:AMA_TRUNCATED_NAME_COUNT], "et al"])
    # A group author follows the individuals after a semicolon, and is never truncated.
    has_group = len(people) > 1 and people[-1].is_group and not people[0].is_group
    group_name = names.pop() if has_group else ""
    listed_names = names if len(names) <= AMA_MAX_NAME_COUNT else [*names[:AMA_TRUNCATED_NAME_COUNT], "et al"]
    return _join_nonempty("; ", ", ".join(listed_names), group_name)


def _format_ama_issue(work: Work) -> str:
    """Format as in 2020;3(2):5-9."""
    if work.is_in_press:
        return _join_nonempty(" ", "Forthcoming", work.year) + "."
    if work.is_preprint:
        return _join_nonempty(" ", "Preprint posted online", _format_date(work.issued)) + "."
    is_unpaginated = not (work.volume or work.issue or work.pages)
    if _is_advance_publication(work) or (work.kind == "article-journal" and is_unpaginated and work.link_url):
        return _add_affixes("Published online ", _format_date(work.issued), ".")
    date = _format_date(Date(work.year, work.month, work.day))
    text = date + _add_affixes(";", work.volume) + _add_affixes("(", work.issue, ")") + _add_affixes(":", work.pages)
    return f"{text}." if work.year or work.volume or work.pages else text


def _format_ama_imprint(work: Work) -> str:
    """Format as in Vol 1. 2nd ed. Publisher; 2020:5-9."""
    genre = f"{work.genre or 'Thesis'}." if work.kind == "thesis" else ""
    year = _join_nonempty(" ", "forthcoming" if work.is_in_press else "", work.year)
    imprint = _join_nonempty("; ", work.publisher, year) + (
        _add_affixes(":", work.pages) if work.container_title else ""
    )
    if work.publisher or year:
        imprint += "."
    volume, version = _add_affixes("Vol ", work.volume, "."), _add_affixes("Version ", work.version, ".")
    return _join_nonempty(" ", volume, _format_edition(work), version, genre, imprint)


def _format_edition(work: Work) -> str:
    edition = work.edition
    if edition.isdigit():
        is_teen = edition[-2:-1] == "1"
        edition += "th" if is_teen else ORDINAL_SUFFIXES.get(edition[-1], "th")
    return edition if "ed" in edition else _add_affixes("", edition, " ed.")


def _get_closing_period(text: str) -> str:
    return "." if text and not text.endswith((".", "?", "!")) else ""


def _add_affixes(prefix: str, text: str, suffix: str = "") -> str:
    """Return `text` between `prefix` and `suffix`, or nothing if `text` is empty."""
    return f"{prefix}{text}{suffix}" if text else ""


def _join_nonempty(separator: str, *texts: str) -> str:
    return separator.join(filter(None, texts))
