"""Unvalidated config values with their source locations."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from rocreport.common.diagnostics import Diagnostic, KeyPath, SourceLocation

MAPPING_SOURCE_NAME = "config"  # replaces the file name for a config that is passed as a Python mapping


class LocatedText(str):
    """A scalar from a config file."""

    file: Path
    line: int


@dataclass(frozen=True, kw_only=True)
class ConfigSource:
    name: str
    values: Mapping[str, object]
    files: tuple[Path, ...] = ()  # the config file, then each file that it extends
    locations: Mapping[KeyPath, SourceLocation] = frozendict()
    ambiguous_lists: Mapping[KeyPath, str] = frozendict()  # text such as [0,5], whose comma may be a decimal mark

    def locate_key(self, key_path: KeyPath) -> SourceLocation:
        """Return the location of the longest prefix of `key_path` that the config contains."""
        return self.locations.get(self._find_source_path(key_path), SourceLocation(file=self.name))

    def find_ambiguous_lists(self, key_path: KeyPath) -> dict[KeyPath, str]:
        """Return each ambiguous list inside the existing section `key_path`, by its path relative to that section."""
        prefix = self._find_source_path(key_path)
        return {
            path[len(prefix) :]: text for path, text in self.ambiguous_lists.items() if path[: len(prefix)] == prefix
        }

    def _find_source_path(self, key_path: KeyPath) -> KeyPath:
        prefix: KeyPath = ()
        for key in key_path:
            if (*prefix, key) in self.locations:
                prefix = (*prefix, key)
            elif key != 0:  # a list of one that is written without brackets has no index in the source
                break
        return prefix

    def create_diagnostic(self, code: str, key_path: KeyPath, message: str, hint: str = "") -> Diagnostic:
        return Diagnostic(code=code, message=message, hint=hint, key_path=key_path, location=self.locate_key(key_path))

    def move_diagnostic(self, diagnostic: Diagnostic, key_path: KeyPath) -> Diagnostic:
        """Move a diagnostic about a whole file to the key that names the file."""
        message = f"{diagnostic.location}: {diagnostic.message}" if diagnostic.location else diagnostic.message
        return replace(diagnostic, message=message, key_path=key_path, location=self.locate_key(key_path))


def resolve_config_path(value: object) -> Path:
    """Resolve a path relative to the config file that contains it, accepting backslashes and a leading `~`."""
    path = Path(str(value).replace("\\", "/"))
    if path.parts[:1] == ("~",):
        path = Path.home().joinpath(*path.parts[1:])
    return value.file.parent / path if isinstance(value, LocatedText) else path
