"""Variants of a study: the main sample with other exclusions, another reference standard or other test settings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rocreport.common.diagnostics import Diagnostic, KeyPath
from rocreport.common.messages import quote_value
from rocreport.config.consistency import create_conflict
from rocreport.config.counts import create_counts_conflict
from rocreport.config.data import ReferenceConfig
from rocreport.config.exclusion import ExclusionRuleConfig
from rocreport.config.fields import Keyword, Label, Number, OneOrMany, Range, Section, Text, ValueCode, define_key
from rocreport.config.index_test import IndexTestConfig, MinimumConfig
from rocreport.config.study import BaseStudy

MAX_VARIANT_COUNT = 20  # under each key
AS_UNDER_TESTS = "As under `tests`."


class VariantTestConfig(Section):
    """The keys of a test that every kind of variant can override."""

    shorthand = "column"
    column: Text = define_key("The column that contains the scores.")
    direction: Keyword[Literal["higher", "lower"]] | None = define_key(AS_UNDER_TESTS, None)
    range: Range[Number] | None = define_key(AS_UNDER_TESTS, None)
    levels: OneOrMany[Label] | None = define_key(AS_UNDER_TESTS, None, min_length=2)
    missing: OneOrMany[ValueCode] = define_key(AS_UNDER_TESTS, ())
    inconclusive: OneOrMany[ValueCode] = define_key(AS_UNDER_TESTS, ())
    inconclusive_as: Keyword[Literal["excluded", "positive", "negative"]] | None = define_key(AS_UNDER_TESTS, None)
    below_limit: OneOrMany[ValueCode] = define_key(AS_UNDER_TESTS, ())
    above_limit: OneOrMany[ValueCode] = define_key(AS_UNDER_TESTS, ())


@dataclass(frozen=True, kw_only=True)
class VariantTest:
    config: IndexTestConfig  # with every inherited key
    key_path: KeyPath  # the entry that overrides the test or, without one, the main analysis's entry
    main_index: int | None  # of the main analysis's test whose cutoffs apply; None if `config` gives the cutoffs


@dataclass(frozen=True, kw_only=True)
class Variant:
    """A resolved variant. As a requirement, it puts its cohort in `StudyData.variants[key_path]`."""

    key_path: KeyPath
    name: str
    study: BaseStudy  # the main study with the variant's `reference` and `tests`
    tests: tuple[VariantTest, ...]
    exclude: tuple[ExclusionRuleConfig, ...] = ()  # applied after the main analysis's rules


def create_variant(
    study: BaseStudy,
    key_path: KeyPath,
    name: str,
    tests: Sequence[VariantTest],
    overrides: Mapping[str, object],
    exclude: tuple[ExclusionRuleConfig, ...] = (),
) -> Variant:
    """`overrides` replaces top-level keys of `study`. A variant is not tested against a minimum."""
    test_configs = tuple(test.config.model_copy(update={"minimum": MinimumConfig()}) for test in tests)
    variant_study = study.model_copy(update={**overrides, "tests": test_configs})
    return Variant(key_path=key_path, name=name, study=variant_study, tests=tuple(tests), exclude=exclude)


def get_inherited_reference(study: BaseStudy) -> ReferenceConfig:
    """A variant starts from the main sample, from which the groups in reference.exclude are already removed."""
    return study.reference.model_copy(update={"exclude": ()})


def list_main_tests(study: BaseStudy) -> list[VariantTest]:
    return [
        VariantTest(config=test, key_path=("tests", index), main_index=index) for index, test in enumerate(study.tests)
    ]


def find_test_index(study: BaseStudy, column: str) -> int | None:
    return next((index for index, test in enumerate(study.tests) if test.column.casefold() == column.casefold()), None)


def get_set_values(section: Section, *omitted_keys: str) -> dict[str, Any]:
    """Return the keys that the config states in `section`, with their values."""
    return {key: getattr(section, key) for key in section.model_fields_set.difference(omitted_keys)}


def check_variant_names(study: BaseStudy, key: str, names: Sequence[str]) -> Iterator[Diagnostic]:
    """A name labels a table row and is part of a placeholder's path, so it has to be unique under `key`."""
    folded_names = [name.casefold() for name in names]
    for index, name in enumerate(names):
        if folded_names[index] in folded_names[:index]:
            message = f"an earlier entry is also called {quote_value(name)}."
            yield create_conflict(study, (key, index, "name"), message, "Give each entry its own `name`.")


def check_variant(study: BaseStudy, variant: Variant) -> Iterator[Diagnostic]:
    """Check the resolved keys of `variant` against each other and against the main `study`."""
    if study.data.counts:
        yield create_counts_conflict(study.source, variant.key_path[:1])
    else:
        yield from _check_reference(study, variant.study.reference, (*variant.key_path, "reference"))
        yield from _check_tests(study, variant)


def _check_reference(study: BaseStudy, reference: ReferenceConfig, reference_path: KeyPath) -> Iterator[Diagnostic]:
    if reference.exclude and study.design.verification:
        message = "this key cannot be combined with design.verification, because the group is unknown if unverified."
        hint = "List these values under `positive` or `negative`."
        yield create_conflict(study, (*reference_path, "exclude"), message, hint)
    if (reference.column or "").casefold() == (study.reference.column or "").casefold():
        removed_values = {value.casefold() for value in study.reference.exclude}
        for key in ("positive", "negative", "inconclusive"):
            for value in (value for value in getattr(reference, key) if value.casefold() in removed_values):
                yield create_conflict(
                    study,
                    (*reference_path, key),
                    f"{quote_value(value)} is under reference.exclude, which removes that group from every analysis.",
                    "To leave it out of the main analysis only, move it to reference.inconclusive.",
                )
    if study.data.case_count and reference != get_inherited_reference(study):
        message = "data.case_count and data.control_count give the only diagnosis in this file."
        hint = "Use a file with a column for each diagnosis, and data.count if a row represents several participants."
        yield create_conflict(study, reference_path, message, hint)
    if reference.type != study.reference.type:
        yield create_conflict(
            study,
            (*reference_path, "type"),
            f"the type is {reference.type} here and {study.reference.type} in the main analysis, but one table cannot "
            "give both accuracy and agreement.",
            f"Set `type: {study.reference.type}` if that is true, or write a second config for this analysis.",
        )


def _check_tests(study: BaseStudy, variant: Variant) -> Iterator[Diagnostic]:
    reference, reference_path = variant.study.reference, (*variant.key_path, "reference")
    roles = {(reference.column or "").casefold(): "the reference standard of this analysis"}
    if study.data.id:
        roles[study.data.id.casefold()] = "the id column"
    for test in variant.tests:
        config = test.config
        is_overridden = test.key_path[0] != "tests"
        if role := roles.get(config.column.casefold()):
            key_path = (*(test.key_path if is_overridden else reference_path), "column")
            message = f"{quote_value(config.column)} cannot be both a test and {role}."
            yield create_conflict(study, key_path, message, "Name another column.")
        roles[config.column.casefold()] = "another test of this analysis"
        if (config.below_limit or config.above_limit) and (config.levels or config.probability):
            message = "below_limit and above_limit cannot be combined with levels or `probability: true`."
            yield create_conflict(study, test.key_path, message, "Remove them.")
