"""The base class of config sections, and the types of their keys."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, model_validator

from rocreport.common import limits
from rocreport.common.cell_range import CellRange, parse_cell_range
from rocreport.common.diagnostics import InvalidValueError, SourceLocation
from rocreport.config import parsers
from rocreport.config.author_displays import AuthorDisplay
from rocreport.config.expressions.tree import Expression
from rocreport.config.source import MAPPING_SOURCE_NAME, LocatedText
lazy from rocreport.common.text_files import read_text
lazy from rocreport.config.expressions.parser import parse_expression
lazy from rocreport.config.prose_displays import extract_displays

TEXT_FILE_NAME = re.compile(r"(?!.*://)[^\n]{1,200}\.(md|markdown|txt)", re.IGNORECASE)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)
    is_switch: ClassVar[bool] = False  # whether `true` selects the defaults and `false` omits the section
    shorthand: ClassVar[str | None] = None  # the key that receives a value that is not a mapping

    @model_validator(mode="before")
    @classmethod
    def _normalize_input(cls, value: object) -> object:
        """Drop blank keys and expand the shorthand. A blank unknown key is retained, so that it is reported."""
        if isinstance(value, Mapping):
            return {key: item for key, item in value.items() if not _is_blank(item) or key not in cls.model_fields}
        return {cls.shorthand: value} if cls.shorthand and not isinstance(value, cls) else value


def iter_values(value: object) -> Iterator[object]:
    """Yield the leaves of nested sections, tuples and mappings."""
    match value:
        case Section():
            yield from iter_values(tuple(item for _, item in value))
        case Mapping():
            yield from iter_values(tuple(value.values()))
        case tuple():
            for item in value:
                yield from iter_values(item)
        case _:
            yield value


def _is_blank(value: object) -> bool:
    """Return whether `value` is None, or a non-empty mapping of blank values."""
    return value is None or (isinstance(value, Mapping) and bool(value) and all(map(_is_blank, value.values())))


def define_key(description: str, default: Any = ..., **constraints: Any) -> Any:
    """Declare a config key, which is required if it has no `default`. A callable `default` is a factory."""
    if callable(default):
        return Field(default_factory=default, description=description, **constraints)
    return Field(default, description=description, **constraints)


@dataclass(frozen=True, kw_only=True)
class AuthorText:
    """Markdown written by the author. `file` is None for text inside the config."""

    text: str
    location: SourceLocation
    file: Path | None = None
    displays: tuple[AuthorDisplay, ...] = ()


def _parse_author_text(value: object) -> AuthorText:
    source = _load_author_text(value)
    if "|" not in source.text and "![" not in source.text:
        return source
    scalar = value["file"] if isinstance(value, Mapping) else value
    config_directory = scalar.file.parent if isinstance(scalar, LocatedText) else Path()
    base_directory = source.file.parent if source.file else config_directory
    text = re.sub(r"\r\n?", "\n", source.text)
    return replace(source, text=text, displays=extract_displays(text, base_directory, config_directory))


def _load_author_text(value: object) -> AuthorText:
    if isinstance(value, Mapping) and list(value) == ["file"]:
        return _read_author_text(parsers.parse_path(value["file"]))
    if isinstance(value, Path):
        return _read_author_text(value)
    if isinstance(value, str) and TEXT_FILE_NAME.fullmatch(value.strip()):
        return _read_author_text(parsers.parse_path(value))
    parsers.parse_text(value)  # validates only: whitespace in Markdown is significant
    if isinstance(value, LocatedText):
        return AuthorText(text=str(value), location=SourceLocation(file=str(value.file), line=value.line))
    return AuthorText(text=str(value), location=SourceLocation(file=MAPPING_SOURCE_NAME))


def _read_author_text(path: Path) -> AuthorText:
    text = read_text(path, limits.MAX_PROSE_BYTES)
    if not text.strip():
        raise InvalidValueError(f"{path} is empty.", "Write the text or remove the key.")
    return AuthorText(text=text, location=SourceLocation(file=str(path)), file=path)


def _create_validator(parse_value: Callable[[object], object], schema_type: object = str | float) -> PlainValidator:
    return PlainValidator(parse_value, json_schema_input_type=schema_type)


def _create_proportion_validator(quantity: str, minimum: float = 0, is_closed: bool = False) -> PlainValidator:
    return _create_validator(partial(parsers.parse_proportion, quantity=quantity, minimum=minimum, is_closed=is_closed))


# These are not `type` statements, because pydantic gives each of those its own JSON Schema definition.
T = TypeVar("T")
OneOrMany = Annotated[tuple[T, ...], BeforeValidator(parsers.normalize_list)]
Keyword = Annotated[T, BeforeValidator(parsers.normalize_keyword)]
Switch = Annotated[T | None, BeforeValidator(parsers.normalize_switch)]

Label = Annotated[str, _create_validator(parsers.parse_label, str | float | bool)]
ValueCode = Annotated[str, _create_validator(parsers.parse_code, str | float | bool)]
Text = Annotated[str, _create_validator(parsers.parse_text)]
FilePath = Annotated[Path, _create_validator(parsers.parse_path, str)]
Encoding = Annotated[str, _create_validator(parsers.parse_encoding, str)]
Cells = Annotated[CellRange, _create_validator(parse_cell_range, str)]
Prose = Annotated[AuthorText, _create_validator(_parse_author_text, str | dict[str, str])]
# A lambda defers the import of the parser until a config has an expression.
Formula = Annotated[Expression, _create_validator(lambda value: parse_expression(value), str)]
Condition = Annotated[Expression, _create_validator(lambda value: parse_expression(value, is_condition=True), str)]

Count = Annotated[int, Field(ge=0, le=limits.MAX_PARTICIPANT_COUNT)]
RowNumber = Annotated[int, Field(ge=1)]
Number = Annotated[float, _create_validator(parsers.parse_number, float)]
Cost = Annotated[float, _create_validator(parsers.parse_cost, float)]
LowerSubstitute = Annotated[
    str | float, _create_validator(partial(parsers.parse_substitute, rules=("half", "limit", "sqrt2")))
]
UpperSubstitute = Annotated[str | float, _create_validator(partial(parsers.parse_substitute, rules=("limit",)))]
Prevalence = Annotated[float, _create_proportion_validator("a prevalence")]
Proportion = Annotated[float, _create_proportion_validator("a proportion")]
ClosedProportion = Annotated[float, _create_proportion_validator("a proportion", is_closed=True)]
ConfidenceLevel = Annotated[float, _create_proportion_validator("a confidence level", minimum=0.5)]
Power = Annotated[float, _create_proportion_validator("power", minimum=0.5)]
ExpectedAuc = Annotated[float, _create_proportion_validator("an expected AUC", minimum=0.5)]
Range = Annotated[OneOrMany[T], AfterValidator(parsers.check_range)]
