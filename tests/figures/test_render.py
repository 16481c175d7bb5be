from itertools import combinations

import matplotlib
import pytest
from helpers import ROOT, make_config, make_test_configs, simulate_frame
from matplotlib.backends.backend_agg import FigureCanvasAgg

import rocreport
from rocreport.common.diagnostics import Severity
from rocreport.document.builder import DocumentBuilder
from rocreport.figures.render import apply_figure_style, draw_figure, render_figures
from rocreport.figures.specs import FlowSpec, FlowStep


def analyze_study_with_many_labels():
    columns = [f"t{index}" for index in range(10)]
    sites = [f"Regional hospital number {index % 29}" for index in range(600)]
    tests = [
        test | {"name": f"the rather long name of marker {test['column']}"}
        for test in make_test_configs(*columns, cutoffs={"prespecified": 0.5})
    ]
    config = make_config(tests=tests, subgroups="site", prevalence=0.1, decision_curve=True, precision_recall=True)
    return rocreport.analyze(config, simulate_frame(size=600, tests=columns).assign(site=sites))


def measure_label_boxes(figure):
    figure.set_dpi(200)
    FigureCanvasAgg(figure).draw()
    labels = [*figure.texts]
    for axes in figure.axes:
        labels += [*axes.texts, axes.xaxis.label, axes.yaxis.label, *axes.get_xticklabels(), *axes.get_yticklabels()]
    return [(label.get_text(), label.get_window_extent().padded(-1.5)) for label in labels if label.get_text()]


def render_label(label):
    spec = FlowSpec(trunk=(FlowStep(lines=(label,)),), branches=())
    return render_figures({"flow": spec}, ["svg", "png", "pdf", "tif"], dpi=72)["flow"]


@pytest.mark.parametrize("config_name", ["phq9", "wdbc", "two-sites", None])
def test_labels_do_not_overlap_and_stay_inside_the_figure(config_name):
    results = (
        rocreport.analyze(ROOT / f"configs/{config_name}.yaml") if config_name else analyze_study_with_many_labels()
    )
    specs = DocumentBuilder(results).build_figure_specs()
    assert len(specs) >= 3
    for figure_id, spec in specs.items():
        with apply_figure_style():
            figure = draw_figure(spec)
            boxes = measure_label_boxes(figure)
        overlaps = [(first[0], second[0]) for first, second in combinations(boxes, 2) if first[1].overlaps(second[1])]
        clipped = [text for text, box in boxes if not all(figure.bbox.contains(*corner) for corner in box.corners())]
        assert (overlaps, clipped) == ([], []), figure_id


@pytest.mark.filterwarnings("error")
def test_missing_glyph_is_reported_once_as_a_diagnostic():
    unassigned_character = "\U00050000"
    (diagnostic,) = render_label(f"Site {unassigned_character}").diagnostics
    assert (diagnostic.code, diagnostic.severity) == ("missing-glyph", Severity.WARNING)
    assert "U+50000" in diagnostic.message


def test_files_are_reproducible_and_independent_of_the_callers_rc_params():
    expected = render_label("Site A")
    with matplotlib.rc_context({"figure.facecolor": "red", "font.size": 20}):
        assert render_label("Site A") == expected
        assert matplotlib.rcParams["font.size"] == 20
    assert expected.diagnostics == ()
