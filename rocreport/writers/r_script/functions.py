"""Selection of the R functions that a script needs. Each is defined in the template verify/NAME.R."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from rocreport.document.environment import Templates
from rocreport.writers.r_script.syntax import STRING_PATTERN

NAME_PATTERN = re.compile(r"[\w.]+")


def load_functions(statements: Iterable[str], templates: Templates) -> dict[str, str]:
    """Return the source of each function that `statements` use, directly or through another function, by name."""
    paths = map(PurePosixPath, templates.environment.list_templates(extensions=["R"]))
    available_names = {path.stem for path in paths if path.parent.name == "verify"}
    pending_names = NAME_PATTERN.findall(STRING_PATTERN.sub("", "\n".join(statements)))
    sources: dict[str, str] = {}
    for name in pending_names:
        if name in available_names and name not in sources:
            sources[name] = templates.read_source(f"verify/{name}.R")
            pending_names.extend(NAME_PATTERN.findall(sources[name]))
    return sources
