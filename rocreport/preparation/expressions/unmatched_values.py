"""Detection of a quoted value that is probably a misspelling of one in the column."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from rocreport.common.messages import MAX_MATCHED_LENGTH
from rocreport.common.text import fold_text

MIN_SIMILARITY = 0.75

# Values that differ in a number, a Roman numeral or a single letter are members of a series, such as Stage II and III.
SERIES_MARK_PATTERN = re.compile(r"\d+|\b(?:[ivx]+|\w)\b")


def find_near_match(value: str, candidates: Iterable[str]) -> str | None:
    """Return the candidate that `value` misspells, abbreviates or spells out."""
    key = fold_text(value)[:MAX_MATCHED_LENGTH]
    candidates_by_key = {fold_text(candidate)[:MAX_MATCHED_LENGTH]: candidate for candidate in candidates}
    marks = SERIES_MARK_PATTERN.findall(key)
    # A prefix makes another word: male and female, or smoker and non-smoker.
    comparable_keys = [
        other
        for other in candidates_by_key
        if SERIES_MARK_PATTERN.findall(other) == marks and not (other[2:].endswith(key) or key[2:].endswith(other))
    ]
    matches = get_close_matches(key, comparable_keys, 1, MIN_SIMILARITY)
    matches += [other for other in candidates_by_key if _is_abbreviation(*sorted([key, other], key=len))]
    return candidates_by_key[matches[0]] if matches else None


def _is_abbreviation(short: str, long: str) -> bool:
    return short.isalpha() and long.startswith(short) and not SERIES_MARK_PATTERN.fullmatch(long)
