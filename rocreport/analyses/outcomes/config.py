"""The `outcomes` key."""

from collections.abc import Iterable, Iterator, Sequence

from rocreport.common import limits
from rocreport.common.diagnostics import Diagnostic, KeyPath
from rocreport.common.messages import quote_value, suggest_match
from rocreport.config.consistency import create_conflict
from rocreport.config.data import ReferenceConfig
from rocreport.config.fields import OneOrMany, Prose, Section, Text, define_key
from rocreport.config.index_test import CutoffsConfig, IndexTestConfig
from rocreport.config.study import BaseStudy
from rocreport.config.validation import MISSING_KEY_MESSAGE
from rocreport.config.variants import (
    AS_UNDER_TESTS,
    Variant,
    VariantTest,
    VariantTestConfig,
    check_variant,
    check_variant_names,
    create_variant,
    find_test_index,
    get_set_values,
    list_main_tests,
)


class OutcomeTestConfig(VariantTestConfig):
    name: Text | None = define_key(AS_UNDER_TESTS, None)
    unit: Text | None = define_key(AS_UNDER_TESTS, None)
    inclusive: bool | None = define_key(AS_UNDER_TESTS, None)
    cutoffs: CutoffsConfig | None = define_key(
        "Cutoffs for this outcome. Default: those of the main analysis, if it has this test.", None
    )
    procedure: Prose | None = define_key("For a further test: how it was performed (STARD 10a).", None)


class OutcomeConfig(Section):
    reference: ReferenceConfig = define_key("Its reference standard. Nothing is inherited from the main one.")
    name: Text | None = define_key(
        "Its name in a sentence. Default: the condition, or else the reference standard's name or column.", None
    )
    tests: OneOrMany[OutcomeTestConfig] = define_key(
        "Its tests, if they differ. A test of the main analysis inherits its keys.",
        (),
        max_length=limits.MAX_TEST_COUNT,
    )
    prespecified: bool | None = define_key("Whether it was planned before the data were seen (STARD 17).", None)


def is_enabled(config: Sequence[OutcomeConfig], study: BaseStudy) -> bool:
    return bool(config)


def validate_config(config: Sequence[OutcomeConfig], study: BaseStudy) -> Iterable[Diagnostic]:
    yield from check_variant_names(study, "outcomes", [_get_name(outcome, study) for outcome in config])
    for index, outcome in enumerate(config):
        diagnostics = list(_check_outcome(outcome, ("outcomes", index), study))
        yield from diagnostics or check_variant(study, resolve_variant(outcome, index, study))


def resolve_variant(outcome: OutcomeConfig, index: int, study: BaseStudy) -> Variant:
    key_path = ("outcomes", index)
    tests = [_resolve_test(test, (*key_path, "tests", number), study) for number, test in enumerate(outcome.tests)]
    # The prevalence, the costs, the margin and the correlation were stated for the main condition.
    overrides: dict[str, object] = {"reference": outcome.reference, "prevalence": (), "costs": None}
    if comparison := getattr(study, "comparison", None):
        overrides["comparison"] = comparison.model_copy(update={"margin": None, "correlation": None})
    return create_variant(study, key_path, _get_name(outcome, study), tests or list_main_tests(study), overrides)


def _get_name(outcome: OutcomeConfig, study: BaseStudy) -> str:
    reference = outcome.reference
    other_condition = reference.condition if reference.condition != study.reference.condition else None
    return outcome.name or other_condition or reference.name or reference.column or ""


def _resolve_test(test: OutcomeTestConfig, key_path: KeyPath, study: BaseStudy) -> VariantTest:
    if (main_index := find_test_index(study, test.column)) is None:
        return VariantTest(
            config=IndexTestConfig.model_construct(**get_set_values(test)), key_path=key_path, main_index=None
        )
    main_test = study.tests[main_index]
    config = main_test.model_copy(update=get_set_values(test, "column"))
    if test.cutoffs or (config.direction, config.inclusive) != (main_test.direction, main_test.inclusive):
        config = config.model_copy(update={"cutoffs": test.cutoffs or CutoffsConfig(), "bands": ()})
        main_index = None
    return VariantTest(config=config, key_path=key_path, main_index=main_index)


def _check_outcome(outcome: OutcomeConfig, key_path: KeyPath, study: BaseStudy) -> Iterator[Diagnostic]:
    for key, hint in (
        ("column", "Name the column of this outcome."),
        ("positive", "Name the value that means the outcome is present."),
    ):
        if not getattr(outcome.reference, key):
            yield study.create_diagnostic("missing-key", (*key_path, "reference", key), MISSING_KEY_MESSAGE, hint)
    for index, test in enumerate(outcome.tests):
        test_path = (*key_path, "tests", index)
        if not test.direction and find_test_index(study, test.column) is None:
            suggestion = suggest_match(test.column, [main_test.column for main_test in study.tests])
            yield study.create_diagnostic(
                "missing-key",
                (*test_path, "direction"),
                f"{quote_value(test.column)} is not a test of the main analysis, so it needs a direction.{suggestion}",
                "Write higher or lower, for the scores that indicate this outcome.",
            )
        if test.cutoffs and (test.cutoffs.rule_out or any(choice.rule == "cost" for choice in test.cutoffs.choices)):
            yield create_conflict(
                study,
                (*test_path, "cutoffs"),
                "rule_out, rule_in and the cost rule are not available for a further outcome.",
                "Use prespecified cutoffs or another rule, or write a second config with this outcome as `reference`.",
            )
