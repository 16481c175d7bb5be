"""Search for terms in text, ignoring accents, Unicode normalization and the punctuation between words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from rocreport.common.diagnostics import KeyPath

BLOCK_SEPARATOR = "\0"  # no match spans it

UNSPACED_SCRIPTS = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
LETTER = rf"[^\W\d_{UNSPACED_SCRIPTS}]"
# A checksum, a number, one character of a script without spaces, or a word. MullerData is two words; McNeil is one.
TOKEN = re.compile(
    rf"\b[0-9a-f]{{32,}}\b|\d+|[{UNSPACED_SCRIPTS}]|Dr(?=[A-Z][a-z])|{LETTER}+?(?:(?<=[a-z]{{3}})(?=[A-Z][a-z])|(?!{LETTER}))"
)
WORD_GAP = re.compile(r"\s*[^\w\s\0]{0,3}_*\s*")
INITIALS = re.compile(r"(?:\w\.-?)+\w")

# Letters that Unicode does not decompose into a base letter and an accent.
BASE_LETTERS = str.maketrans("øØłŁđĐðıħʼ", "oOlLdDdih'") | str.maketrans({"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe"})


class MatchRule(Enum):
    ANY_CASE = auto()
    CAPITALIZED = auto()  # "University Hospital", but not "university hospital"
    TITLE_CASE = auto()  # "Ng", but neither "ng" nor "NG"
    UPPER_CASE = auto()  # "WHO"
    INITIALS = auto()  # "N.O."
    CONTEXTUAL = auto()  # a capitalized common word, which is a name only in some sentences


@dataclass(frozen=True, kw_only=True)
class Term:
    text: str
    key_path: KeyPath  # the config key that it comes from
    rule: MatchRule = MatchRule.ANY_CASE
    is_citable: bool = False  # a citation or a reference may contain it

    @property
    def is_person(self) -> bool:
        return self.key_path[-1] == "name"


class Token(NamedTuple):
    key: str  # case-folded, without accents
    start: int
    end: int


class TermMatch(NamedTuple):
    term: Term
    key: str
    start: int
    end: int


@cache
def _remove_accents(character: str) -> str:
    if "\uac00" <= character <= "\ud7af":  # a Hangul syllable stays one token
        return character
    decomposed = " " if character in "™℠" else unicodedata.normalize("NFKD", character).translate(BASE_LETTERS)
    return "".join(part for part in decomposed if unicodedata.category(part) not in ("Mn", "Mc", "Me", "Cf"))


def tokenize_text(text: str) -> list[Token]:
    """The offsets of each token refer to `text`."""
    if text.isascii():
        return [Token(match[0].lower(), *match.span()) for match in TOKEN.finditer(text)]
    parts = list(map(_remove_accents, text))
    offsets = [*(offset for offset, part in enumerate(parts) for _ in part), len(text)]
    return [
        Token(
            unicodedata.normalize("NFD", match[0].casefold()),
            offsets[match.start()],
            max(offsets[match.end()], offsets[match.end() - 1] + 1),
        )
        for match in TOKEN.finditer("".join(parts))
    ]


def split_words(text: str) -> list[str]:
    return [token.key for token in tokenize_text(text)]


def fold_name(text: str) -> str:
    """Return the letters and digits of `text`, case-folded and without accents."""
    return "".join(split_words(text))


class TermIndex:
    def __init__(self, terms: Iterable[Term]) -> None:
        # By folded text: each term, with the offsets at which it may have a space or punctuation.
        self._entries: dict[str, list[tuple[Term, set[int]]]] = {}
        for term in dict.fromkeys(terms):
            if words := split_words(term.text):
                self._entries.setdefault("".join(words), []).append((term, set(accumulate(map(len, words)))))
        self._prefixes = {key[:length] for key in self._entries for length in range(1, len(key) + 1)}

    def find_matches(self, text: str) -> Iterator[TermMatch]:
        """Yield every match, including overlapping ones, in order of their start."""
        tokens = tokenize_text(text)
        for first_index, first in enumerate(tokens):
            key, gap_offsets = "", set()
            for index in range(first_index, len(tokens)):
                last = tokens[index]
                if key and (gap := text[tokens[index - 1].end : last.start]):
                    if len(gap) > 8 or not WORD_GAP.fullmatch(gap):
                        break
                    gap_offsets.add(len(key))
                if (key := key + last.key) not in self._prefixes:
                    break
                for term, word_ends in self._entries.get(key, ()):
                    if gap_offsets <= word_ends and _satisfies_rule(term.rule, text, first, last):
                        has_period = term.rule is MatchRule.INITIALS and text.startswith(".", last.end)
                        yield TermMatch(term, key, first.start, last.end + has_period)


def _satisfies_rule(rule: MatchRule, text: str, first: Token, last: Token) -> bool:
    matched_text = text[first.start : last.end]
    match rule:
        case MatchRule.ANY_CASE:
            return True
        case MatchRule.TITLE_CASE:
            return matched_text.istitle()
        case MatchRule.UPPER_CASE:
            return matched_text.isupper()
        case MatchRule.INITIALS:
            return matched_text.isupper() and bool(INITIALS.fullmatch(unicodedata.normalize("NFC", matched_text)))
        case MatchRule.CAPITALIZED | MatchRule.CONTEXTUAL:
            return not (text[first.start].islower() or text[last.start].islower())
