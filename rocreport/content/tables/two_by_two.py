"""The 2 x 2 table of each binary test, with its totals."""

from rocreport.content.context import ReportContext
from rocreport.content.model import Table
from rocreport.content.tables.counts import CrossTabulation


def build_table(context: ReportContext) -> Table | None:
    groups = [CrossTabulation(test=test, cutoff=test.cutoffs[0]) for test in context.binary_tests]
    return Table(name="two-by-two", variables={"groups": groups}) if groups else None
