"""The passages and the table of the further outcomes."""

from collections.abc import Sequence

from rocreport.accuracy.variant_result import VariantResult
from rocreport.analyses.outcomes.config import OutcomeConfig
from rocreport.content.context import ReportContext
from rocreport.content.model import Passage, ReportContent, Slot
from rocreport.content.variants import build_variant_table, collect_method_ids, list_findings, list_rows


def build_content(
    config: Sequence[OutcomeConfig], result: Sequence[VariantResult], context: ReportContext
) -> ReportContent:
    table = build_variant_table("outcomes", result, context)
    rows = [row for outcome in result for row in list_rows(outcome)]
    own_cutoffs = [cutoff for row in rows if row.has_own_cutoffs for cutoff in row.test.featured]
    method_variables = {
        "outcomes": [(outcome, list_rows(outcome)) for outcome in result],
        "main_tests": {test.column: test for test in context.tests},
        "has_transferred_cutoffs": any(row.has_cutoff and not row.has_own_cutoffs for row in rows),
        "has_own_cutoffs": any(row.has_cutoff and row.has_own_cutoffs for row in rows),
        "has_corrections": any(cutoff.corrections for cutoff in own_cutoffs),
        "has_main_corrections": any(cutoff.corrections for cutoff in context.featured_cutoffs),
    }
    return ReportContent(
        passages=(
            Passage(template="sections/method/outcomes.html", slot=Slot.METHOD_VARIANTS, variables=method_variables),
            Passage(
                template="sections/results/outcomes.html",
                slot=Slot.RESULTS,
                variables={"findings": list_findings(result, context), "table": table},
            ),
        ),
        displays=(table,),
        method_ids=collect_method_ids(result),
    )
