"""A table or figure that the author supplies, in prose or under `tables` or `figures`."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class AuthorDisplay:
    """`title`, `note` and the cells of `rows` are inline Markdown. A table has either `rows` or a CSV `file`."""

    kind: Literal["table", "figure"]
    name: str
    title: str = ""
    note: str = ""
    alt: str = ""
    file: Path | None = None
    rows: tuple[tuple[str, ...], ...] = ()
    lines: range = range(0)  # the indices of its lines in the prose


def normalize_display_name(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")
