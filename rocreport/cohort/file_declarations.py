"""Checks that the config settles what an SPSS, Stata or SAS file declares about its rows."""

import re
from collections.abc import Sequence

import numpy as np

from rocreport.cohort.cell_diagnostics import CellFault, reject_cells
from rocreport.cohort.labels import Labels, normalize_labels
from rocreport.common.diagnostics import Diagnostic, InputError, KeyPath
from rocreport.common.messages import quote_value
from rocreport.config.data import DataConfig
from rocreport.readers.sheet import Column, Sheet

TAG_PATTERN = re.compile(r"\.[a-z_]")


def check_file_weight(sheet: Sheet, data: DataConfig, key_path: KeyPath) -> None:
    """SPSS applies a file's weight variable, which can hold either counts or sampling weights."""
    name = sheet.layout.weight_variable
    if name and not (data.count or data.case_count or data.weight or data.unweighted):
        raise InputError(
            Diagnostic(
                code="undeclared-weight",
                message=f"the file was saved with its cases weighted by {quote_value(name)} (WEIGHT BY).",
                hint=f"Under `data`, set `count: {name}` if it is the number of participants in each row, "
                f"`weight: {name}` if it is a sampling weight, or `unweighted: true` to count each row once.",
                key_path=(*key_path, "data"),
                location=sheet.location,
            )
        )


def check_unlabeled_tags(
    sheet: Sheet, column: Column, inconclusive: Sequence[str], missing_codes: Sequence[str], key_path: KeyPath
) -> None:
    """SAS keeps labels outside the data file, so an unknown word under `inconclusive` may be a tag's label."""
    if column.declared_missing is None or not inconclusive or "." not in column.joined_text:
        return
    labels = Labels.from_column(column)
    known_keys = {*labels.keys, *normalize_labels(column.value_labels.values())}
    unknown_words = [
        value
        for value in inconclusive
        if value[:1].isalpha()
        and normalize_labels([value]).isdisjoint(known_keys)
        and not labels.match_values([value]).any()
    ]
    if not unknown_words:
        return
    is_unlabeled_tag = np.array(
        [bool(TAG_PATTERN.fullmatch(text)) and text not in column.value_labels for text in labels.texts]
    )[labels.text_indices]
    fault = CellFault(
        code="unlabeled-tag",
        predicate=f"is a tagged missing value without a label in this file, so it may or may not mean "
        f"{quote_value(unknown_words[0])}.",
        hint="List the tag itself, with its dot, under `inconclusive` or `missing`.",
        key_path=(*key_path, "inconclusive"),
    )
    is_declared = labels.match_values([*inconclusive, *missing_codes])
    reject_cells(sheet, column, is_unlabeled_tag & column.declared_missing & ~is_declared, fault)
