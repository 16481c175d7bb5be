"""Transfer of a test's cutoffs to its scores in another sample or column."""

from dataclasses import replace

from rocreport.accuracy.cutoff_candidates import format_score
from rocreport.accuracy.cutoff_selection import CutoffSelection
from rocreport.accuracy.evaluation import Evaluation
from rocreport.cohort.scale import Scale
from rocreport.common.diagnostics import InputError, InvalidValueError, KeyPath
from rocreport.config.study import BaseStudy


def transfer_cutoffs(
    study: BaseStudy, main_test: Evaluation, scale: Scale, key_path: KeyPath, target_name: str
) -> CutoffSelection:
    """Map the cutoffs to `scale`, which can have other detection limits or grades.

    A cutoff that cannot be mapped is an error at `key_path` if the text reports it, and is omitted otherwise.
    """
    selection, main_scale = main_test.selection.to_fixed_cutoffs(), main_test.scores.scale
    if scale is main_scale:
        return selection
    mapped_cutoffs = {}
    for cutoff in selection.cutoffs:
        try:
            mapped_cutoffs[cutoff.score] = replace(cutoff, score=_map_score(cutoff.score, main_scale, scale))
        except InvalidValueError as error:
            if cutoff.featured:
                operator, threshold = main_scale.get_condition(cutoff.score)
                message = f"the cutoff {operator} {threshold} cannot be applied to {target_name}: {error.message}"
                raise InputError(study.create_diagnostic("invalid-cutoff", key_path, message, error.hint)) from None
    return CutoffSelection(
        cutoffs=tuple(mapped_cutoffs.values()),
        main_score=None if selection.main_score is None else mapped_cutoffs[selection.main_score].score,
    )


def _map_score(score: float, main_scale: Scale, scale: Scale) -> float:
    if not any(score == limit.score for limit in main_scale.limits):
        return scale.parse_cutoff(format_score(main_scale, score))
    if score not in scale.names:
        raise InvalidValueError(
            "it is a detection limit that does not occur in these data.", "Specify a cutoff inside the measuring range."
        )
    return score
