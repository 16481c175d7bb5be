"""Results: projections to a stated prevalence, score bands, and average precision."""

from dataclasses import dataclass

from rocreport.accuracy.result import AtPrevalence, Band, TestResult
from rocreport.content.context import ReportContext
from rocreport.content.model import Passage, ReportContent, Slot

PROJECTION_SIZE = 1000  # the denominator of AtPrevalence's counts
MIN_PREVALENCE_FOR_INTEGER_COUNTS = 0.02


@dataclass(frozen=True, kw_only=True)
class Projection:
    """The expected outcome of testing `size` people at the primary test's main cutoff and the first prevalence."""

    result: AtPrevalence
    size: int = PROJECTION_SIZE
    case_count: float
    control_count: float
    decimals: int  # of the expected numbers of errors


def build_projection(primary: TestResult) -> Projection | None:
    cutoff = primary.main_cutoff
    if cutoff is None or not cutoff.at_prevalence:
        return None
    result = cutoff.at_prevalence[0]
    return Projection(
        result=result,
        case_count=PROJECTION_SIZE * result.prevalence,
        control_count=PROJECTION_SIZE * (1 - result.prevalence),
        decimals=1 if result.prevalence < MIN_PREVALENCE_FOR_INTEGER_COUNTS else 0,
    )


def build_passage(context: ReportContext, analyses: ReportContent) -> Passage | None:
    study = context.study
    banded_tests = [(test, _select_outer_bands(test)) for test in context.tests if test.bands or test.zones]
    if not (study.prevalence or study.precision_recall or banded_tests or analyses.has_passages(Slot.RESULTS_CLINICAL)):
        return None
    return Passage(
        template="sections/results/clinical.html",
        slot=Slot.RESULTS,
        variables={"projection": build_projection(context.primary), "banded_tests": banded_tests},
    )


def _select_outer_bands(test: TestResult) -> list[Band]:
    """Return the first and the last band that have a likelihood ratio."""
    bands = [band for band in test.bands if band.likelihood_ratio.estimate is not None]
    return [bands[0], bands[-1]] if len(bands) > 1 else bands
