"""The rule for when a diagnosis column's only other value marks the controls without being declared."""

import re
from collections.abc import Iterable

from rocreport.cohort.labels import normalize_label, normalize_labels
from rocreport.cohort.missing_code_detection import MISSING_LABEL_PATTERN, MODERATE_CODES, STRONG_CODES, WEAK_CODES
from rocreport.common.text import format_number

# -1 is omitted because -1 and 1 is a conventional coding of two classes.
_MISSING_CODE_KEYS = frozenset(map(format_number, {*STRONG_CODES, *MODERATE_CODES, *WEAK_CODES} - {-1}))

_NEGATION = r"(?:no|non|not|without|keine?|nicht|sin|sans|sem|geen)"
_ABSENCE_PATTERN = re.compile(
    rf"""
    0 | n | no | non | nein | não | nee | nej | нет | 否 | 无 | 無 | 阴性 | 陰性
    | neg | n[eé]gati\w+ | absent | none | normal\w* | benign\w* | well | healthy | gesund | san[oa] | sain
    | controls? | kontrolle | unaffected | uninfected | alive | survived | good
    | {_NEGATION}[ _-]?(?:case|disease|diseased|detected|infected|affected|depressed|present)
    """,
    re.VERBOSE,
)
_NO_RESULT_PATTERN = re.compile(
    r"""
    ^[\W_]*$ | \?  # no letter or digit, or a question mark
    | \bnot\ (?:yet|\w+ed|known|sure|clear|taken|seen|given|possible)\b  # not tested, not biopsied
    | \bno\ (?:result|diagnosis|biopsy|reference|follow|sample|test|info|record)
    | ^(?:n[./]?[dkar]\.?|unk|dk|tb[acd]|ltfu|null|void|blank|empty|k\.?\ ?a\.?)$
    | \b(?:pending|await|outstanding|in\ progress|to\ (?:follow|come|be)\b
        |inconclusive|indetermin|undetermin|equivocal|uncertain|unclear|unsure|maybe|possible|suspect
        |un(?:verified|confirmed|available|tested|specified|diagnosed|classified|evaluable|interpretable|readable)
        |non.?diagnostic|inadequate|insufficient|invalid|error|excluded|declined|withdr[ae]w|lost\b|drop.?out
        |unbekannt|unklar|ausstehend|fehlend|inconnu|en\ attente|desconocid|pendiente|sconosciut|desconhecid
        |onbekend|ukjent|ukendt|okänd|nieznan|неизвестн)
    | 不明 | 未知 | 不详 | 待定
    """,
    re.VERBOSE,
)


def may_mean_no_result(value: str, positive_values: Iterable[str]) -> bool:
    key = normalize_label(value)
    if _is_negative(key, normalize_labels(positive_values)):
        return False
    words = key.replace("_", " ")
    return key in _MISSING_CODE_KEYS or bool(_NO_RESULT_PATTERN.search(words) or MISSING_LABEL_PATTERN.search(words))


def can_infer_controls(value: str, positive_values: Iterable[str], row_count: int, blank_row_count: int) -> bool:
    """Return whether `value`, which `row_count` rows contain, safely marks the controls.

    No word list is complete, so an unrecognized value must also outnumber the blank cells, which may be the controls.
    """
    positive_keys = normalize_labels(positive_values)
    if _is_negative(normalize_label(value), positive_keys):
        return True
    return row_count > blank_row_count and not may_mean_no_result(value, positive_keys)


def _is_negative(key: str, positive_keys: set[str]) -> bool:
    """Return whether `key` states absence, negates a positive value, or is the code adjacent to one."""
    return bool(_ABSENCE_PATTERN.fullmatch(key)) or any(
        re.fullmatch(rf"{_NEGATION}[ _-]?{re.escape(positive_key)}", key)
        or key == positive_key.replace("+", "-")
        or key == f"{positive_key.removesuffix(' confirmed')} excluded"
        or (key.isdecimal() and positive_key.isdecimal() and abs(float(key) - float(positive_key)) == 1)
        for positive_key in positive_keys
    )
