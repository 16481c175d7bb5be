"""The record of an estimate with its confidence interval, and the representation of undefined values."""

import math
from dataclasses import dataclass
from typing import Any, Self, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Array = NDArray[Any]
type Limits = tuple[float | None, float | None]

NO_LIMITS: Limits = (None, None)


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """None means not estimable. The values take the number format of the field that holds the record."""

    estimate: float | None = None
    low: float | None = None
    high: float | None = None

    @classmethod
    def from_limits(cls, estimate: float | None, limits: Limits) -> Self:
        return cls(estimate=estimate, low=limits[0], high=limits[1])


def to_optional_float(value: SupportsFloat) -> float | None:
    """Convert NaN to None. Results hold no NaN, because it is unequal to itself."""
    return None if math.isnan(value) else float(value)


def divide_silently(numerator: ArrayLike, denominator: ArrayLike) -> Array:
    """Divide without a warning: x/0 is infinite and 0/0 is NaN."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(np.asarray(numerator), np.asarray(denominator))
