"""The AUC of two sequences of scores, without a config."""

from collections.abc import Iterable, Sized

import numpy as np

from rocreport.common.diagnostics import Diagnostic, InputError
from rocreport.common.messages import format_list, quote_value, suggest_match
from rocreport.config.interval_methods import AUC_METHODS
from rocreport.stats.auc import compute_auc
from rocreport.stats.auc_interval import AucEstimate, build_auc_interval
from rocreport.stats.bootstrap import Bootstrap
from rocreport.stats.estimate import Array
from rocreport.stats.sample import Design, Sample

REPLICATE_COUNT = 2000
BOOTSTRAP_SEED = 1


def auc(cases: Iterable[float], controls: Iterable[float], method: str = "auto", level: float = 0.95) -> AucEstimate:
    """Return the area under the ROC curve with its `se`, `low` and `high`. Higher scores indicate the condition."""
    if method not in AUC_METHODS:
        message = f"{quote_value(method)} is not an interval method.{suggest_match(str(method), AUC_METHODS)}"
        raise _create_argument_error("method", "unknown-method", message, f"Use one of {format_list(AUC_METHODS)}.")
    if not 0 < level < 1:
        message = f"{level} is not between 0 and 1."
        raise _create_argument_error("level", "invalid-level", message, "Give a proportion, such as 0.95.")
    case_scores, control_scores = _convert_scores("cases", cases), _convert_scores("controls", controls)
    is_case = np.repeat([True, False], [len(case_scores), len(control_scores)])
    design = Design(is_case=is_case, is_control=~is_case, counts=np.ones(len(is_case), np.int64))
    sample = Sample.from_scores(design, np.concatenate([case_scores, control_scores]))
    replicates = None
    if method == "bootstrap":
        table = sample.table.merge_scores(sample.table.find_corner_points())
        bootstrap = Bootstrap(replicate_count=REPLICATE_COUNT, seed=BOOTSTRAP_SEED)
        replicates = bootstrap.resample_table(table, {"auc": compute_auc})["auc"]
    return build_auc_interval(sample, method, replicates).build_estimate(level)


def _convert_scores(argument_name: str, values: Iterable[float]) -> Array:
    try:
        array = np.asarray(values if isinstance(values, Sized) else list(values))
        # Conversion through text keeps a single-precision 0.7 equal to 0.7.
        scores = (array.astype(str) if array.dtype == np.float32 else array).astype(float)
    except TypeError, ValueError:
        raise _create_argument_error(argument_name, "invalid-number", "the scores must be numbers.") from None
    if scores.ndim != 1 or not len(scores):
        message = "the scores must be a one-dimensional sequence with at least one item."
        raise _create_argument_error(argument_name, "invalid-shape", message)
    if len(nonfinite_indices := np.flatnonzero(~np.isfinite(scores))):
        message = f"the score at index {format_list(nonfinite_indices)} is missing or infinite."
        raise _create_argument_error(argument_name, "nonfinite-score", message, "Remove it, or use analyze().")
    return scores


def _create_argument_error(argument_name: str, code: str, message: str, hint: str = "") -> InputError:
    return InputError(Diagnostic(code=code, message=message, hint=hint, key_path=(argument_name,)))
