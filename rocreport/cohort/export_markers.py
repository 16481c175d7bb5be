"""The texts that programs export in place of a cell that is missing in their own file format."""

import re

_EXPORT_MARKER_PATTERN = re.compile(
    r"""
    \#[¡¿]?[^\W\d][\w/. ]*[!?]  # a spreadsheet error in any language: #DIV/0!, #WERT!, #¿NOMBRE?
    | \#[^\W\d][/.][^\W\d]\.?  # N/A and its translations: #N/D, #Н/Д
    | \#(nv|yok|hiányzik|není_k_dispozici|getting_data)  # errors without final punctuation
    | (err|erro|errore|fehler|fout):\ ?\d{3}  # LibreOffice
    | \.[a-z_]  # the tagged missing values of Stata and SAS
    """,
    re.VERBOSE,
)


def is_export_marker(key: str) -> bool:
    """`key` is a result of `normalize_label`."""
    return _EXPORT_MARKER_PATTERN.fullmatch(key) is not None
