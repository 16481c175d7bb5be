"""Method: the preparation of a further sample, where it differs from the main sample's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from rocreport.analyses.samples.result import SampleResult
from rocreport.common.text import fold_text
from rocreport.config.study import BaseStudy
from rocreport.content.context import ReportContext
from rocreport.content.model import Passage, Slot
from rocreport.content.sections import derived_columns, scales


def iter_preparation_passages(sample: SampleResult, context: ReportContext) -> Iterator[Passage]:
    sample_context = replace(
        context, study=sample.study, tests=sample.tests, preparation=sample.preparation, scales=sample.scales
    )
    own_scales = tuple(
        scale for scale in sample.scales if sample.study.scales[scale.column] != context.study.scales.get(scale.column)
    )
    for passage in scales.build_definitions(replace(sample_context, scales=own_scales)):
        yield _assign_passage(passage, sample.name)
    yield from _select_differences(
        list(derived_columns.build_passages(sample_context)),
        list(derived_columns.build_passages(context)),
        ("definitions", "substitutes"),
        sample.name,
    )
    reasons, main_reasons = ([rule.reason for rule in study.exclude] for study in (sample.study, context.study))
    diagnoses = sample.study.reference.exclude
    recorded_names = _list_computed_names(context.study) - _list_computed_names(sample.study)
    variables = {
        "sample": sample,
        "has_own_rules": reasons != main_reasons,
        "reasons": reasons,
        "diagnoses": [
            item.reason
            for item in sample.flow.excluded
            if item.is_diagnosis and diagnoses != context.study.reference.exclude
        ],
        "recorded_tests": [test for test in sample.tests if fold_text(test.column) in recorded_names],
    }
    yield Passage(
        template="sections/method/sample-preparation.html",
        slot=Slot.METHOD_PARTICIPANTS,
        part=sample.name,
        variables=variables,
    )


def _list_computed_names(study: BaseStudy) -> set[str]:
    return set(map(fold_text, [*study.derive, *study.scales]))


def _select_differences(
    passages: Sequence[Passage], main_passages: Sequence[Passage], keys: Sequence[str], sample_name: str
) -> Iterator[Passage]:
    """Keep the items of each variable in `keys` that no passage of the main sample has."""

    def list_items(passage: Passage, key: str) -> Sequence[object]:
        return cast("Sequence[object]", passage.variables[key])

    main_items = [item for passage in main_passages for key in keys for item in list_items(passage, key)]
    for passage in passages:
        differences = {key: [item for item in list_items(passage, key) if item not in main_items] for key in keys}
        if any(differences.values()):
            yield _assign_passage(replace(passage, variables={**passage.variables, **differences}), sample_name)


def _assign_passage(passage: Passage, sample_name: str) -> Passage:
    variables = {**passage.variables, "sample_name": sample_name}
    return replace(passage, part=f"{sample_name} {passage.part}", variables=variables)
