"""`rocreport schema`: print the JSON Schema of the config."""

import json
from argparse import Namespace

from pydantic.json_schema import JsonSchemaValue

from rocreport.config.fields import Section
from rocreport.config.introspection import iter_sections
from rocreport.config.loader import EXTENDS_KEY
from rocreport.study import Study

SCHEMA_FILE = "rocreport.schema.json"
SCHEMA_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def run_command(options: Namespace) -> None:
    print(render_schema(), end="")


def render_schema() -> str:
    """Return pydantic's schema, extended with the short forms that the loader accepts."""
    schema = Study.model_json_schema()
    for section_type in {section_type for _, section_type in iter_sections(Study)} - {Study}:
        schema["$defs"][section_type.__name__]["type"] = _list_json_types(section_type)
    schema["properties"][EXTENDS_KEY] = {"type": "string", "description": "A config whose keys this one inherits."}
    for definition in [schema, *schema["$defs"].values()]:
        definition.pop("required", None)  # a config may inherit any key, or leave a section blank
        definition["properties"] = {key: _add_short_forms(item) for key, item in definition["properties"].items()}
    return json.dumps({"$schema": SCHEMA_DIALECT, **schema}, indent=1, ensure_ascii=False) + "\n"


def _list_json_types(section_type: type[Section]) -> list[str]:
    if section_type.shorthand:
        return ["object", "string", "number"]
    return ["object", "boolean"] if section_type.is_switch else ["object"]


def _add_short_forms(key_schema: JsonSchemaValue) -> JsonSchemaValue:
    """Accept null for any key, and a single item for a list."""
    annotations = {name: key_schema[name] for name in ("description", "default") if name in key_schema}
    constraints = {name: value for name, value in key_schema.items() if name not in (*annotations, "title")}
    null_schema = {"type": "null"}
    alternatives = [item for item in constraints.get("anyOf", [constraints]) if item != null_schema]
    item_schemas = [item["items"] for item in alternatives if "items" in item]
    return annotations | {"anyOf": [*alternatives, *item_schemas, null_schema]}
