"""Reader for SPSS, Stata and SAS files."""

import codecs
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

# The public read_xport and read_por lack the user_missing option of the function that they wrap.
from pyreadstat.pyreadstat import parser_entry_point
lazy from pandas.io.sas import sas_constants  # type: ignore[attr-defined]

from rocreport.common.diagnostics import SourceLocation
from rocreport.common.text_files import create_file_error
from rocreport.readers.headings import find_column_indices
from rocreport.readers.package_dates import create_date_converter
from rocreport.readers.sheet import Column, RequestedColumns, Sheet, format_cell
from rocreport.readers.size_checks import check_row_count
from rocreport.readers.spss_dictionary import read_por_weight_name, read_sav_dictionary
from rocreport.readers.typed_columns import build_typed_sheet
from rocreport.stats.estimate import Array

BYTE_ENCODING = "ISO-8859-1"  # maps each byte to one character, so it cannot fail
FALLBACK_ENCODING = "cp1252"


def read_statistical_file(
    path: Path, format_name: str, requested_columns: RequestedColumns, encoding: str | None
) -> Sheet:
    """`format_name` is the suffix of a pyreadstat reader, as in read_sav. `encoding` overrides the file's own."""
    try:
        try:
            sheet = _read_variables(path, format_name, requested_columns, encoding)
        except pyreadstat.ReadstatError, UnicodeError:
            # One invalid byte, even in an unused label, fails pyreadstat's decoding of the whole file.
            encoding = encoding or _read_declared_encoding(path, format_name)
            sheet = _read_variables(path, format_name, requested_columns, encoding)
        layout = replace(sheet.layout, encoding=encoding, weight_variable=_read_weight_name(path, format_name))
        return replace(sheet, layout=layout)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, struct.error) as error:
        cause = "it is incomplete or in another format" if isinstance(error, struct.error) else error
        message = f"the file cannot be read as {path.suffix} ({cause})."
        raise create_file_error(path, "invalid-file-format", message, "Save it again, or export it as CSV.") from None


def _read_variables(path: Path, format_name: str, requested_columns: RequestedColumns, encoding: str | None) -> Sheet:
    """With `encoding`, the file is parsed in BYTE_ENCODING and each text is decoded separately."""
    decode_text = cache(partial(_decode_leniently, encoding)) if encoding else None
    location = SourceLocation(file=str(path))
    parse_file = partial(
        parser_entry_point,
        str(path),
        "sav/zsav" if format_name == "sav" else format_name,
        encoding=BYTE_ENCODING if decode_text else None,
        output_format="dict",
        disable_datetime_conversion=True,
        user_missing=True,  # keeps user-missing and tagged values, so that the config can declare them inconclusive
    )
    _, metadata = parse_file(metadataonly=True)
    check_row_count(location, metadata.number_rows or 0)
    variable_names = metadata.column_names
    headings = list(map(decode_text or str, variable_names))
    column_indices = find_column_indices(location, headings, requested_columns)
    values, metadata = parse_file(usecols=list({variable_names[index] for index in column_indices.values()}))
    columns = {}
    for name, index in column_indices.items():
        variable = variable_names[index]
        cells, labels = values[variable], metadata.variable_value_labels.get(variable, {})
        is_text = metadata.readstat_variable_types[variable] == "string"
        has_tags = variable in metadata.missing_user_values
        is_missing = _find_user_missing_rows(cells, metadata.missing_ranges.get(variable, []), is_text, has_tags)
        codes = list(labels) if is_text else list(map(_format_tag, labels))
        if has_tags:
            cells = list(map(_format_tag, cells))
        display_format = metadata.original_variable_types[variable] or ""
        convert_value: Callable[[Any], object] | None = (
            decode_text if is_text else create_date_converter(format_name, display_format)
        )
        if convert_value:
            cells, codes = list(map(convert_value, cells)), list(map(convert_value, codes))
        label_texts = map(decode_text or str, labels.values())
        columns[name] = replace(
            Column.from_values(replace(location, column=headings[index]), cells, index + 1),
            value_labels=frozendict(zip(map(format_cell, codes), map(format_cell, label_texts), strict=True)),
            declared_missing=is_missing,
        )
    return build_typed_sheet(location, format_name, columns)


def _format_tag(value: object) -> object:
    """pyreadstat returns the tagged missing value .a of a numeric variable as the text "a"."""
    return f".{value.lower()}" if isinstance(value, str) else value


def _find_user_missing_rows(
    cells: Sequence[Any], ranges: Sequence[Mapping[str, Any]], is_text: bool, has_tags: bool
) -> Array | None:
    if has_tags:
        return np.array([isinstance(cell, str) for cell in cells])
    if not ranges:
        return None
    if is_text:
        return np.isin(np.array(cells, str), [bounds["lo"] for bounds in ranges])
    numbers = np.array(cells, float)
    return np.logical_or.reduce([(numbers >= bounds["lo"]) & (numbers <= bounds["hi"]) for bounds in ranges])


def _read_weight_name(path: Path, format_name: str) -> str | None:
    if format_name == "sav" and (name := read_sav_dictionary(path).weight_name):
        return _decode_leniently(_read_declared_encoding(path, format_name), name.decode(BYTE_ENCODING))
    return read_por_weight_name(path) if format_name == "por" else None


def _read_declared_encoding(path: Path, format_name: str) -> str:
    """Stata and SAS transport files declare none. The older ones are decoded with FALLBACK_ENCODING."""
    name = "utf_8"
    if format_name == "sav":
        name = f"cp{read_sav_dictionary(path).code_page}"
    elif format_name == "sas7bdat":
        with path.open("rb") as file:
            (code,) = struct.unpack_from(
                "B", file.read(sas_constants.encoding_offset + 1), sas_constants.encoding_offset
            )
        name = sas_constants.encoding_names.get(code, name)
    try:
        return codecs.lookup(name).name
    except LookupError:
        return "utf_8"


def _decode_leniently(encoding: str, byte_text: str) -> str:
    """Invalid text without any valid non-ASCII character was typed in another encoding. Other text is damaged."""
    content = byte_text.encode(BYTE_ENCODING)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError:
        return content.decode(
            FALLBACK_ENCODING if content.decode(encoding, "ignore").isascii() else encoding, "replace"
        )
