"""The order of the reference list, and the disambiguation of author-date citations."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rocreport.document.bibliography import Work


@dataclass(frozen=True, kw_only=True)
class ReferenceEntry:
    work: Work
    number: int
    year_label: str  # with a letter, such as 2020a, if another work has the same authors and year
    needs_initials: bool  # a different first author has the same surname
    cited_name_count: int  # the fewest names before "et al." that identify the work

    @property
    def cited_year(self) -> str:
        """A republished work is cited with both years, as in 1900/1953."""
        return f"{self.work.original_year}/{self.year_label}" if self.work.original_year else self.year_label


def build_entries(cited_works: Sequence[Work], keep_order: bool) -> dict[Work, ReferenceEntry]:
    """Number `cited_works` in their given order, or else in alphabetical order."""
    works = cited_works if keep_order else sorted(cited_works, key=_get_sort_key)
    works_by_author_and_year = defaultdict(list)
    initials_by_surname = defaultdict(set)
    for work in works:
        surname, initial = _get_first_author(work)
        works_by_author_and_year[surname, initial, _format_year(work)].append(work)
        initials_by_surname[surname].add(initial)
    entries = {}
    for number, work in enumerate(works, 1):
        surname, initial = _get_first_author(work)
        ambiguous_works = works_by_author_and_year[surname, initial, _format_year(work)]
        entries[work] = ReferenceEntry(
            work=work,
            number=number,
            year_label=_build_year_label(work, ambiguous_works),
            needs_initials=len(initials_by_surname[surname]) > 1,
            cited_name_count=_count_cited_names(work, ambiguous_works),
        )
    return entries


def list_surnames(work: Work) -> list[str]:
    """A work without creators is cited by its title."""
    return [person.family for person in work.creators] or [work.title]


def _get_first_author(work: Work) -> tuple[str, str]:
    """Return the surname and the first initial."""
    return list_surnames(work)[0], work.creators[0].initials[:1] if work.creators else ""


def _get_sort_key(work: Work) -> tuple[list[tuple[str, str]], str, str]:
    title = _normalize_for_sorting(work.title)
    names = [(_normalize_for_sorting(person.family), person.initials) for person in work.creators]
    return names or [(title, "")], "in press" if work.is_in_press else work.year, title  # sorts after any year


def _normalize_for_sorting(text: str) -> str:
    """Remove case, diacritics, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def _format_year(work: Work) -> str:
    return "in press" if work.is_in_press else work.year or "n.d."


def _build_year_label(work: Work, ambiguous_works: Sequence[Work]) -> str:
    year = _format_year(work)
    same_author_works = [other for other in ambiguous_works if list_surnames(other) == list_surnames(work)]
    if len(same_author_works) == 1:
        return year
    return year + ("" if year.isdigit() else "-") + chr(ord("a") + same_author_works.index(work))


def _count_cited_names(work: Work, ambiguous_works: Sequence[Work]) -> int:
    """Only a work with three or more authors is cited with "et al.", so only such works can be confused."""
    surnames = list_surnames(work)
    other_lists = [other for other in map(list_surnames, ambiguous_works) if other != surnames and len(other) > 2]
    for count in range(1, len(surnames)):
        if all(other[:count] != surnames[:count] for other in other_lists):
            return count
    return len(surnames)
