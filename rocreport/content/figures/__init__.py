"""The figures of the core analysis. Each module builds one figure, or None if the study does not have it."""

from rocreport.content.context import ReportContext
from rocreport.content.figures import distributions, flow, precision_recall, predictive_values, roc, stability
from rocreport.content.model import Figure

FIGURE_MODULES = (flow, predictive_values)
SCORED_FIGURE_MODULES = (roc, distributions, stability, precision_recall)  # these omit binary tests


def build_figures(context: ReportContext) -> list[Figure]:
    figures = [figure for module in FIGURE_MODULES if (figure := module.build_figure(context))]
    if not (scored_context := context.scored_context):
        return figures
    scored_figures = filter(None, (module.build_figure(scored_context) for module in SCORED_FIGURE_MODULES))
    return [*figures, *(figure.restrict_to_tests(scored_context.tests) for figure in scored_figures)]
