"""The base class of frozen records that hold arrays."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, kw_only=True, eq=False)
class ArrayRecord:
    """Makes array fields read-only and compares them by value, with NaN equal to NaN.

    A subclass must pass `eq=False` to `dataclass`, because the generated `==` raises ValueError on arrays.
    """

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return all(_is_equal(value, getattr(other, name)) for name, value in vars(self).items())


def _is_equal(first: object, second: object) -> bool:
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return np.array_equal(first, second, equal_nan=True)
    return not isinstance(first, np.ndarray) and not isinstance(second, np.ndarray) and first == second
