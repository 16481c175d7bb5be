"""The two-sided test of AUC = 0.5 that is dual to the reported interval."""

from dataclasses import dataclass
from typing import Literal

from rocreport.common.records import NumberFormat, define_number
from rocreport.stats.auc_interval import AucInterval
from rocreport.stats.distributions import compute_upper_tail

CHANCE_AUC = 0.5


@dataclass(frozen=True, kw_only=True)
class ChanceTest:
    method: Literal["brunner-munzel", "inversion"]
    z: float | None = define_number(NumberFormat.STATISTIC, None)
    p: float | None = define_number(NumberFormat.P_VALUE)


def compute_chance_test(interval: AucInterval, level: float) -> ChanceTest:
    """`interval` is from independent rows, for which Brunner and Munzel's variance equals DeLong's."""
    if interval.method == "delong" and interval.se:
        z = (interval.estimate - CHANCE_AUC) / interval.se
        return ChanceTest(method="brunner-munzel", z=z, p=2 * compute_upper_tail(abs(z)))
    p = interval.compute_p_above(CHANCE_AUC, level)
    return ChanceTest(method="inversion", p=None if p is None else 2 * min(p, 1 - p))
