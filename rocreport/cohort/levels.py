"""Matching of cells to declared levels, and detection of categories whose letter case has a meaning."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from rocreport.cohort.cell_diagnostics import create_column_error
from rocreport.cohort.labels import Labels, normalize_label, normalize_spelling, resolve_code
from rocreport.common.diagnostics import KeyPath
from rocreport.common.messages import format_list, quote_value
from rocreport.readers.sheet import Column
from rocreport.stats.estimate import Array

# Pairs of alleles, such as aa, a/a and aabb, or a pair after a gene's name, as in "apoe aa".
GENOTYPE_PATTERN = re.compile(r"(?:.+[ _:-])?(?:([^\W\d_]\d?)[/|]?\1[ /]?)+")
MAX_SYMBOL_LENGTH = 2


def match_levels(texts: Iterable[str], level_codes: Sequence[str]) -> list[int]:
    """Return each text's index into `level_codes`, or -1.

    An exact spelling has priority. Another spelling matches only if it is a variant of exactly one level.
    """
    index_by_spelling = {normalize_spelling(code): index for index, code in enumerate(level_codes)}
    index_by_key: dict[str, int] = {}
    for index, key in enumerate(map(normalize_label, level_codes)):
        index_by_key[key] = -1 if key in index_by_key else index
    return [
        index_by_spelling.get(normalize_spelling(text), index_by_key.get(normalize_label(text), -1)) for text in texts
    ]


def read_level_indices(labels: Labels, levels: Sequence[str], key_path: KeyPath) -> Array:
    """Return each row's index into `levels`, or -1. `key_path` locates `levels` in the config."""
    level_codes = [resolve_code(level, labels.column, key_path) for level in levels]
    spellings = list(map(normalize_spelling, level_codes))
    for index, level in enumerate(levels):
        if spellings[index] in spellings[:index]:
            message = f"the level {quote_value(level)} is listed twice."
            raise create_column_error(labels.column, "duplicate-level", message, "List each level once.", key_path)
    return np.array(match_levels(labels.texts, level_codes))[labels.text_indices]


def reject_ambiguous_case(labels: Labels, has_value: Array, key_path: KeyPath) -> None:
    """Reject spellings that `group_rows` would merge although they may be different categories."""
    spellings_by_key: dict[str, set[str]] = {}
    for index in np.unique(labels.text_indices[has_value]).tolist():
        spelling = normalize_spelling(labels.texts[index])
        spellings_by_key.setdefault(spelling.casefold(), set()).add(spelling)
    for key, spellings in sorted(spellings_by_key.items()):
        # Merging A and a would leave a constant column, whereas M, m, F and f are two categories.
        is_only_symbol = len(spellings_by_key) == 1 and len(key) <= MAX_SYMBOL_LENGTH
        if len(spellings) > 1 and (is_only_symbol or _has_meaningful_case(key, spellings)):
            raise _create_case_error(labels.column, sorted(spellings), key_path)


def _has_meaningful_case(key: str, spellings: set[str]) -> bool:
    """One irregular spelling is a name (McKay) or a typing error (MAle). Two are a notation (HbAA and HbAa)."""
    irregular_spellings = spellings - {key, key.upper(), key.title(), key.capitalize()}
    return bool(GENOTYPE_PATTERN.fullmatch(key)) or len(irregular_spellings) > 1


def _create_case_error(column: Column, spellings: Sequence[str], key_path: KeyPath) -> Exception:
    message = f"{format_list(map(quote_value, spellings))} differ only in letter case, and may be different categories."
    hint = (
        "List the column's categories under `levels`: each of these spellings to keep them separate, or only one to "
        "merge them."
    )
    return create_column_error(column, "ambiguous-letter-case", message, hint, key_path)
