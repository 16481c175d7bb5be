"""Conflicts between a further sample's keys and those of the study."""

from collections.abc import Iterable, Iterator

from rocreport.analyses.samples.config import SampleConfigs, SampleTestConfig
from rocreport.analyses.samples.inheritance import (
    SampleEntry,
    find_main_test_index,
    list_entries,
    list_test_entries,
    resolve_data,
    resolve_reference,
)
from rocreport.common.diagnostics import Diagnostic, InputError, KeyPath
from rocreport.common.messages import quote_value, suggest_match
from rocreport.config.consistency import check_interval_methods, create_conflict
from rocreport.config.counts import SUPPORTED_DATA_KEYS, create_counts_conflict
from rocreport.config.data import DataConfig
from rocreport.config.derived_columns import order_computed_columns
from rocreport.config.study import BaseStudy
from rocreport.config.validation import MISSING_KEY_MESSAGE

ROW_SELECTION_KEYS = ("sheet", "cells", "skip_rows", "select")
COUNTS_SAMPLE_KEYS = ("data", "name", "design", "flow", "description")


def validate_config(config: SampleConfigs, study: BaseStudy) -> Iterable[Diagnostic]:
    entries = list_entries(config)
    names = {"the main sample"}
    for entry in entries:
        if entry.name.casefold() in names:
            message = f"another sample is also named {quote_value(entry.name)}."
            yield create_conflict(study, (*entry.key_path, "name"), message, "Give each sample its own name.")
        names.add(entry.name.casefold())
        if study.data.counts or entry.config.data.counts:
            yield from _validate_counts(entry, study)
        else:
            yield from _validate_data(entry, study)
            yield from _validate_verification(entry, study)
            yield from _validate_definitions(entry, study)
            for index, test in enumerate(entry.config.tests):
                yield from _validate_test(test, (*entry.key_path, "tests", index), study)
    designs = [resolve_data(entry, study) for entry in entries]
    if study.independent or not entries or not all(entry.inherits_file for entry in entries):
        is_weighted, is_clustered = any(data.weight for data in designs), any(data.cluster for data in designs)
        yield from check_interval_methods(study, is_weighted=is_weighted, is_clustered=is_clustered)


def _validate_counts(entry: SampleEntry, study: BaseStudy) -> Iterator[Diagnostic]:
    config = entry.config
    if not (study.data.counts and config.data.counts):
        yield create_conflict(
            study,
            (*entry.key_path, "data"),
            "only one of this sample and the main sample has data.counts.",
            "Give counts for both, or a file for both. A file can hold the four counts as rows, with data.count.",
        )
        return
    for key in sorted(config.model_fields_set.difference(COUNTS_SAMPLE_KEYS)):
        yield create_counts_conflict(study.source, (*entry.key_path, key))
    for key in sorted(config.data.model_fields_set.difference(SUPPORTED_DATA_KEYS)):
        yield create_counts_conflict(study.source, (*entry.key_path, "data", key))


def _validate_data(entry: SampleEntry, study: BaseStudy) -> Iterator[Diagnostic]:
    data, reference = resolve_data(entry, study), resolve_reference(entry.config, study)
    if _has_same_rows(data, study.data):
        yield create_conflict(
            study,
            (*entry.key_path, "data", "file"),
            "this is the same file as data.file, with the same rows.",
            "Name a file with other participants, or set `select` under `data` both here and for the main sample.",
        )
    if not data.case_count and not (reference.column and reference.positive):
        yield study.create_diagnostic(
            "missing-key",
            (*entry.key_path, "reference"),
            MISSING_KEY_MESSAGE,
            "Give this sample's diagnosis column and its positive value.",
        )


def _has_same_rows(data: DataConfig, main_data: DataConfig) -> bool:
    """A `file` of None is the DataFrame."""
    is_same_file = (data.file and data.file.resolve()) == (main_data.file and main_data.file.resolve())
    return is_same_file and all(getattr(data, key) == getattr(main_data, key) for key in ROW_SELECTION_KEYS)


def _validate_definitions(entry: SampleEntry, study: BaseStudy) -> Iterator[Diagnostic]:
    config = entry.config
    if not (config.derive or config.scales):
        return
    derive, scales = (getattr(config if key in config.model_fields_set else study, key) for key in ("derive", "scales"))
    try:
        order_computed_columns(derive, scales, entry.key_path)
    except InputError as error:
        for item in error.diagnostics:
            yield study.create_diagnostic(item.code, item.key_path, item.message, item.hint)


def _validate_verification(entry: SampleEntry, study: BaseStudy) -> Iterator[Diagnostic]:
    if not (study.design.verification and entry.inherits_file):
        return
    config = entry.config
    conflicts = {
        ("design",): config.design and config.design.type == "case-control",
        ("data", "weight"): config.data.weight,
        ("tests",): find_main_test_index(list_test_entries(config, study)[0], study) != 0,
    }
    for key_path in filter(conflicts.get, conflicts):
        yield create_conflict(
            study,
            (*entry.key_path, *key_path),
            "design.verification applies to every sample in the main file, and requires an unweighted cohort whose "
            "first test is the primary test.",
            "Remove this key, or set data.file for this sample, to analyze it without the correction.",
        )


def _validate_test(test: SampleTestConfig, key_path: KeyPath, study: BaseStudy) -> Iterator[Diagnostic]:
    if (main_index := find_main_test_index(test, study)) is None:
        if test.same_as or not test.direction:
            name = test.same_as or test.column
            suggestion = suggest_match(name, [main_test.column for main_test in study.tests])
            yield create_conflict(
                study,
                key_path,
                f"{quote_value(name)} is not listed under tests.{suggestion}",
                "Give same_as for the same test, or a direction (higher or lower) for a different one.",
            )
        return
    main_test = study.tests[main_index]
    if test.direction not in (None, main_test.direction):
        yield create_conflict(
            study,
            (*key_path, "direction"),
            f"the direction of this test is {main_test.direction} in the main sample.",
            "Remove this key.",
        )
    elif main_test.unit and test.unit not in (None, main_test.unit):
        yield create_conflict(
            study,
            (*key_path, "unit"),
            f"the unit of this test is {main_test.unit} in the main sample, whose cutoffs are applied unchanged.",
            f"Convert these scores to {main_test.unit} and remove this key.",
        )
