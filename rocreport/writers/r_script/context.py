"""The state that the statements of one script share: its file arguments and its masked names."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from rocreport.common.messages import format_list
from rocreport.common.text import fold_text, normalize_whitespace
from rocreport.document.blinding import Masker
from rocreport.writers.r_script.syntax import Code, format_call, to_r_literal


@dataclass(frozen=True, kw_only=True)
class FileArgument:
    number: int  # on the command line, from 1
    description: str  # has no text from the config, because it is also a comment
    headings: tuple[str, ...]  # of the used columns, unless masked

    @property
    def usage(self) -> Code:
        """A line of the usage message. The reviewer has no config, so the columns identify the file."""
        return to_r_literal(
            f"\n  {self.argument}: {self.description or 'the main file'}, with the columns {format_list(self.headings)}"
        )

    @property
    def argument(self) -> str:
        return "DATA_FILE" if self.number == 1 else f"DATA_FILE_{self.number}"


@dataclass(kw_only=True)
class ScriptContext:
    masker: Masker | None
    files: dict[tuple[Path | None, str | None], FileArgument] = field(default_factory=dict)
    used_file_numbers: set[int] = field(default_factory=set)  # by the current sample
    aliases: dict[str, str] = field(default_factory=dict)

    def register_file(
        self, path: Path | None, exported_sheet: str | None, description: str, headings: Iterable[str]
    ) -> FileArgument:
        """`path` is None for a DataFrame. Each sheet that R needs exported as CSV is a file of its own."""
        headings = tuple(dict.fromkeys(heading for heading in headings if not self.is_masked(heading)))
        new_file = FileArgument(number=len(self.files) + 1, description=description, headings=headings)
        file = self.files.setdefault((path and path.resolve(), exported_sheet), new_file)
        self.used_file_numbers.add(file.number)
        return file

    def format_label(self, text: str) -> str:
        """Return `text` as the script prints it: masked, and on one line."""
        return normalize_whitespace(self.masker.mask_text(text) if self.masker else text)

    def is_masked(self, text: str) -> bool:
        return bool(self.masker and self.masker.mask_text(text) != text)

    def get_alias(self, text: str) -> str:
        """Return what stands for a column name or a label in the script: `text` itself, unless it is masked."""
        if self.is_masked(text):
            return self.aliases.setdefault(fold_text(text), f"masked {len(self.aliases) + 1}")
        return text

    def format_column(self, name: str, table: str = "data") -> Code:
        return Code(f"{table}[[{to_r_literal(self.get_alias(name))}]]")

    def format_omission(self, label: str, reason: str) -> Code:
        return format_call("report_omission", self.format_label(label), reason)
