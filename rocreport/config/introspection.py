"""Traversal of the config classes, for error messages, the JSON Schema and the reference page."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal, get_args, get_origin

from rocreport.config.expressions.tree import Expression
from rocreport.config.fields import Section


def iter_annotations(annotation: object) -> Iterator[object]:
    """Yield `annotation` and each type nested in it."""
    yield annotation
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is not Literal:
        for argument in arguments[:1] if origin is Annotated else arguments:
            yield from iter_annotations(argument)


def find_section_type(annotation: object) -> type[Section] | None:
    nested_types = iter_annotations(annotation)
    return next((item for item in nested_types if isinstance(item, type) and issubclass(item, Section)), None)


def list_literal_values(annotation: object) -> list[str]:
    return [value for item in iter_annotations(annotation) if get_origin(item) is Literal for value in get_args(item)]


def iter_sections(section_type: type[Section], key_prefix: str = "") -> Iterator[tuple[str, type[Section]]]:
    """Yield `section_type` and each section nested in it, with a key prefix such as "tests.cutoffs."."""
    yield key_prefix, section_type
    for key, field in section_type.model_fields.items():
        if nested_type := find_section_type(field.annotation):
            yield from iter_sections(nested_type, f"{key_prefix}{key}.")


def iter_config_values(value: object) -> Iterator[object]:
    """Yield each single value in `value`, which is a section, a tuple or a mapping."""
    if isinstance(value, Section | Mapping):
        value = tuple(dict(value).values())
    if isinstance(value, tuple):
        for item in value:
            yield from iter_config_values(item)
    else:
        yield value


def list_expression_columns(value: object) -> list[str]:
    """Return the column names of every expression in `value`."""
    return [name for item in iter_config_values(value) if isinstance(item, Expression) for name in item.column_names]
