"""The values that assign rows to participants, for pivot, collapse and join."""

import re
from dataclasses import dataclass

import numpy as np

from rocreport.cohort.column_checks import get_column_config, list_missing_codes
from rocreport.cohort.design_columns import list_identifier_keys
from rocreport.cohort.labels import NA_MARKERS, Labels, normalize_label
from rocreport.config.data import DataConfig
from rocreport.readers.sheet import Column, Sheet
from rocreport.stats.estimate import Array


@dataclass(frozen=True, kw_only=True)
class Identifiers:
    column: Column
    keys: list[str]  # of the distinct cell texts; equal for the spellings of one identifier
    key_indices: Array  # each row's index into `keys`; -1 for a missing identifier

    def encode_rows(self, index_by_key: dict[str, int]) -> Array:
        """Return each row's index in `index_by_key`, which gains the keys that it lacks. A missing key gives -1."""
        indices = [index_by_key.setdefault(key, len(index_by_key)) for key in self.keys]
        return np.array([*indices, -1])[self.key_indices]


def read_identifiers(sheet: Sheet, name: str, data: DataConfig, is_exact: bool | None = None) -> Identifiers:
    """`is_exact` applies unless data.columns sets `exact` for this column."""
    column = sheet.columns[name]
    labels, config = Labels.from_column(column), get_column_config(sheet, column, data)
    # With `missing: 99`, the participant who follows 98 is not a missing value.
    codes = [
        code
        for code in map(normalize_label, list_missing_codes(sheet, column, data))
        if not (code.isascii() and code.isdigit() and int(code) > 0 and str(int(code) - 1) in labels.keys)
    ]
    markers = NA_MARKERS.difference(map(normalize_label, config.valid))
    is_missing = labels.find_missing_rows([*codes, *markers], config.valid)
    keys = list_identifier_keys(labels, is_exact if config.exact is None else config.exact)
    return Identifiers(column=column, keys=keys, key_indices=np.where(is_missing, -1, labels.text_indices))


def remove_formatting(key: str) -> tuple[str, ...]:
    """Return what P-007, p 7 and P7 share: the runs of letters, and the runs of digits without leading zeros."""
    return tuple(part.lstrip("0") for part in re.findall(r"\d+|[^\W\d_]+", key.casefold()))
