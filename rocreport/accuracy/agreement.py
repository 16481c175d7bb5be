"""Agreement between a binary test and a comparator."""

import numpy as np

from rocreport.accuracy.cutoff_measures import CutoffMeasures
from rocreport.accuracy.result import Agreement
from rocreport.stats.estimate import Estimate, to_optional_float
from rocreport.stats.intervals import compute_normal_limits
from rocreport.stats.kappa import compute_kappa, compute_kappa_se


def evaluate_agreement(measures: CutoffMeasures) -> Agreement:
    overall = measures.point_estimates["accuracy"]
    return Agreement(
        ppa=measures.estimate_measure("sensitivity"),
        npa=measures.estimate_measure("specificity"),
        # Unlike accuracy, it is reported in every design.
        overall=Estimate()
        if overall is None
        else Estimate.from_limits(overall, measures.compute_limits("accuracy", measures.context.level)),
        kappa=_estimate_kappa(measures),
    )


def _estimate_kappa(measures: CutoffMeasures) -> Estimate:
    sample = measures.sample
    if not sample.has_both_classes:
        return Estimate()
    kappa = to_optional_float(compute_kappa(sample.table.get_counts(measures.point)))
    assert kappa is not None
    se, df = compute_kappa_se(np.array(measures.counts)), None
    if se and not sample.design.independent:
        if not sample.can_resample:
            return Estimate(estimate=kappa)
        replicates = compute_kappa(measures.replicates.get_counts(measures.point))
        se, df = float(np.nanstd(replicates, ddof=1)), measures.compute_effective_size("accuracy").df
    return Estimate.from_limits(kappa, compute_normal_limits(kappa, se, measures.context.level, minimum=-1, df=df))
