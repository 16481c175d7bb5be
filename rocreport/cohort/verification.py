"""The strata of the index test's result within which verification is assumed to be random."""

from collections.abc import Sequence

import numpy as np

from rocreport.cohort.scores import Scores
from rocreport.common.diagnostics import InputError, InvalidValueError
from rocreport.common.messages import format_list
from rocreport.config.study import BaseStudy
from rocreport.stats.estimate import Array
from rocreport.stats.sample import Design

KEY_PATH = ("design", "verification")


def build_verification_strata(
    study: BaseStudy, boundaries: Sequence[str], scores: Scores, design: Design, scope: str = ""
) -> Array:
    """Return each row's stratum index, or -1 without a score.

    `boundaries` is design.verification.strata. `scope` names a further sample in a message.
    """
    scale = scores.scale
    is_tested = ~np.isnan(scores.values) & (design.counts > 0)
    signed_scores = scores.signed[is_tested]
    strata = np.full(len(is_tested), -1)
    if [boundary.lower() for boundary in boundaries] == ["score"]:
        strata[is_tested] = np.unique(signed_scores, return_inverse=True)[1]
    else:
        try:
            signed_boundaries = sorted(scale.sign * scale.parse_cutoff(boundary) for boundary in boundaries)
        except InvalidValueError as error:
            hint = f"{error.hint} Alternatively, write `score` for one stratum per score."
            raise InputError(study.create_diagnostic("invalid-cutoff", KEY_PATH, error.message, hint)) from None
        strata[is_tested] = np.searchsorted(signed_boundaries, signed_scores, "right" if scale.inclusive else "left")
    is_in_unverified_stratum = is_tested & ~np.isin(strata, strata[is_tested & design.verified])
    if is_in_unverified_stratum.any():
        values = format_list(map(scale.get_value, np.unique(scores.values[is_in_unverified_stratum]).tolist()))
        message = f"no participant{scope} with the score {values} was verified, so the correction is undefined there."
        hint = "List cutoffs that define wider strata, as in {strata: [10]}."
        raise InputError(study.create_diagnostic("unverified-stratum", KEY_PATH, message, hint))
    return strata
