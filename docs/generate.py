"""Write config.md and rocreport.schema.json from the config classes. Run it with `make docs`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import get_origin

from pydantic.fields import FieldInfo

from rocreport.cli.schema import SCHEMA_FILE, render_schema
from rocreport.config.fields import AuthorText, Section
from rocreport.config.introspection import find_section_type, iter_annotations, iter_sections, list_literal_values
from rocreport.study import Study

INTRODUCTION = """\
# Config reference

<!-- Generated from the schema by `make docs`. -->

A config is a YAML file. It needs `data.file`, `reference.column`, `reference.positive`, and each test's `column` and
`direction`. Everything else is optional, and a key left empty counts as not given.

- Paths are relative to the file that states them.
- Unknown and repeated keys are errors, and so are YAML aliases.
- Values stay as written: `yes`, `010` and `1.10` are not reinterpreted.
- A list of one can be written without brackets, and a proportion as `0.15` or `15%`.
- Put quotes around text that contains `:`, `#` or `{{`, or that contains a comma inside `{ }` or `[ ]`.
- *Prose* is Markdown, inline or as the name of a `.md` file. See [From config to upload](manuscript.md).
- `extends: shared.yaml` inherits another config. Sections are merged key by key, and lists are replaced.

For completion in an editor with a YAML language server, keep `rocreport.schema.json` beside the config
(`rocreport schema` prints it) and start the config with `# yaml-language-server: $schema=rocreport.schema.json`.
"""

# The first entry that occurs in a key's annotation names its type.
TYPE_NAMES = {
    frozendict: "mapping",
    AuthorText: "prose",
    Path: "path",
    bool: "true or false",
    str: "text",
    int: "number",
    float: "number",
}


def format_type(field: FieldInfo, section_paths: Mapping[type[Section], str]) -> str:
    types = [get_origin(annotation) or annotation for annotation in iter_annotations(field.annotation)]
    if section_type := find_section_type(field.annotation):
        type_name = f"[section](#{section_paths[section_type].replace('.', '')})"
    elif choices := list_literal_values(field.annotation):
        type_name = ", ".join(f"`{choice}`" for choice in choices)
    else:
        type_name = next((name for value_type, name in TYPE_NAMES.items() if value_type in types), "text")
    return f"list: {type_name}" if tuple in types else type_name


def format_default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default_factory or field.default in (None, (), {}):
        return ""
    return f"`{field.default if isinstance(field.default, str) else json.dumps(field.default)}`"


def render_reference() -> str:
    section_paths: dict[type[Section], str] = {}
    for key_prefix, section_type in iter_sections(Study):
        section_paths.setdefault(section_type, key_prefix.rstrip("."))
    lines = [INTRODUCTION]
    for section_type, section_path in section_paths.items():
        lines.append(f"## {section_path or 'Top level'}\n")
        if section_type.shorthand:
            lines.append(f"A single value sets `{section_type.shorthand}`.\n")
        lines += ["| Key | Type | Default | Description |", "|---|---|---|---|"]
        lines += [
            f"| `{key}` | {format_type(field, section_paths)} | {format_default(field)} | {field.description} |"
            for key, field in section_type.model_fields.items()
        ]
        lines.append("")
    return "\n".join(lines)


def render_files() -> dict[str, str]:
    return {"config.md": render_reference(), SCHEMA_FILE: render_schema()}


if __name__ == "__main__":
    for file_name, text in render_files().items():
        Path(__file__).with_name(file_name).write_text(text, encoding="utf-8")
