"""The table of score summaries and rank statistics for cases and controls."""

from collections.abc import Iterable

from rocreport.accuracy.result import TestResult
from rocreport.content.categories import Category, CategoryHint
from rocreport.content.context import ReportContext
from rocreport.content.model import Placement, Table


def list_chance_test_methods(tests: Iterable[TestResult]) -> frozenset[str]:
    return frozenset(test.chance_test.method for test in tests if test.chance_test and test.chance_test.p is not None)


def build_table(context: ReportContext) -> Table:
    chance_test_methods = list_chance_test_methods(context.tests)
    has_z = "brunner-munzel" in chance_test_methods
    return Table(
        name="scores",
        placement=Placement.SUPPLEMENT,
        categories=tuple(
            Category(
                variable=test.name,
                case_count=test.cases.n,
                control_count=test.controls.n,
                hint=CategoryHint.OMIT_SUMMARIES,
            )
            for test in context.tests
            if test.cases and test.controls
        ),
        variables={
            "chance_test_methods": chance_test_methods,
            "has_z": has_z,
            "column_count": 6 + has_z + bool(chance_test_methods),
            "has_ranked_inconclusive_results": any(test.n_inconclusive_counted for test in context.tests),
        },
    )
