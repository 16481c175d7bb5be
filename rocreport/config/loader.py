"""Reading of a config and of the configs that it extends."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from rocreport.common import limits
from rocreport.common.diagnostics import InputError, KeyPath
from rocreport.config.source import MAPPING_SOURCE_NAME, ConfigSource, resolve_config_path
lazy from rocreport.config.yaml_reader import read_yaml_source

EXTENDS_KEY = "extends"

type ConfigInput = str | Path | Mapping[str, object]


def read_source(config: ConfigInput) -> ConfigSource:
    if isinstance(config, Mapping):
        return _resolve_extends(ConfigSource(name=MAPPING_SOURCE_NAME, values=config), ())
    return _resolve_extends(read_yaml_source(Path(config)), ())


def _resolve_extends(source: ConfigSource, extending_files: tuple[Path, ...]) -> ConfigSource:
    """`extending_files` is the chain of configs that led to `source`."""
    values = dict(source.values)
    base_name = values.pop(EXTENDS_KEY, None)
    source = replace(source, values=frozendict(values))
    if base_name is None:
        return source
    chain = (*extending_files, *source.files)
    return _merge_sources(_resolve_extends(_read_base_source(source, base_name, chain), chain), source)


def _read_base_source(source: ConfigSource, base_name: object, chain: tuple[Path, ...]) -> ConfigSource:
    def create_error(code: str, message: str, hint: str) -> InputError:
        return InputError(source.create_diagnostic(code, (EXTENDS_KEY,), message, hint))

    if not isinstance(base_name, str | Path):
        raise create_error("invalid-type", "expected one file name.", "Name one config file, such as shared.yaml.")
    path = resolve_config_path(base_name)
    if path.resolve() in map(Path.resolve, chain):
        file_names = " -> ".join(file.name for file in (*chain, path))
        raise create_error("circular-extends", f"circular `extends`: {file_names}.", "Remove this key.")
    if len(chain) > limits.MAX_CONFIG_DEPTH:
        message = f"the `extends` chain exceeds the limit of {limits.MAX_CONFIG_DEPTH} base configs."
        raise create_error("limit-exceeded", message, "Merge some of them.")
    try:
        return read_yaml_source(path)
    except InputError as error:
        diagnostics = (
            item if item.location and item.location.line else source.move_diagnostic(item, (EXTENDS_KEY,))
            for item in error.diagnostics
        )
        raise InputError(*diagnostics) from None


def _merge_sources(base: ConfigSource, override: ConfigSource) -> ConfigSource:
    def merge_metadata[T](inherited: Mapping[KeyPath, T], overriding: Mapping[KeyPath, T]) -> frozendict[KeyPath, T]:
        retained = {path: item for path, item in inherited.items() if _is_inherited(path, base.values, override.values)}
        return frozendict({**retained, **overriding})

    return ConfigSource(
        name=override.name,
        values=_merge_mappings(base.values, override.values),
        files=override.files + base.files,
        locations=merge_metadata(base.locations, override.locations),
        ambiguous_lists=merge_metadata(base.ambiguous_lists, override.ambiguous_lists),
    )


def _merge_mappings(base: Mapping[str, object], override: Mapping[str, object]) -> frozendict[str, object]:
    """Merge nested mappings key by key. Any other value in `override` replaces the one in `base`."""
    merged = {**base, **override}
    for key, value in override.items():
        if isinstance(value, Mapping) and isinstance(base_value := base.get(key), Mapping):
            merged[key] = _merge_mappings(base_value, value)
    return frozendict(merged)


def _is_inherited(key_path: KeyPath, base: object, override: object) -> bool:
    """Return whether the merged value at `key_path` comes from `base`."""
    if not (key_path and isinstance(base, Mapping) and isinstance(override, Mapping)):
        return False
    key = key_path[0]
    return key not in override or _is_inherited(key_path[1:], base[key], override[key])
