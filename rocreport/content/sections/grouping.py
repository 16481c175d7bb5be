"""Grouping of tests that one sentence can describe together."""

from collections.abc import Callable, Iterable
from itertools import groupby

from rocreport.accuracy.result import TestResult


def group_tests(tests: Iterable[TestResult], key: Callable[[TestResult], str]) -> dict[str, list[TestResult]]:
    """Return the groups in the order of their keys."""
    return {value: list(group) for value, group in groupby(sorted(tests, key=key), key)}
