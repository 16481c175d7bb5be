"""The rules for built-in templates, and users' overrides."""

import re

import pytest
from helpers import ROOT, analyze_scores, capture_error_text, get_section_text, render_body
from jinja2 import Environment, nodes

from rocreport.common.html_tree import get_text
from rocreport.document.builder import DocumentBuilder

TEMPLATE_DIRECTORY = ROOT / "templates"
TEMPLATES = sorted(path for pattern in ("**/*.html", "**/*.R") for path in TEMPLATE_DIRECTORY.glob(pattern))
ARITHMETIC = (nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv, nodes.Mod, nodes.Pow)
MAX_LINE_LENGTH = 120


def list_violations(source):
    tree = Environment().parse(source)  # without the `do` extension
    yield from (f"line {node.lineno}: arithmetic" for node in tree.find_all(ARITHMETIC))
    yield from (f"line {node.lineno}: mutable state" for node in tree.find_all(nodes.NSRef))
    for comparison in tree.find_all(nodes.Compare):
        constants = [node.value for node in comparison.find_all(nodes.Const)]
        if any(isinstance(value, int | float) and value not in (0, 1) for value in constants):
            yield f"line {comparison.lineno}: threshold"
    for number, line in enumerate(source.splitlines(), 1):
        if len(line) > MAX_LINE_LENGTH:
            yield f"line {number}: length"


def test_built_in_templates_only_choose_words():
    violations = {
        path.relative_to(TEMPLATE_DIRECTORY).as_posix(): list(list_violations(path.read_text(encoding="utf-8")))
        for path in TEMPLATES
    }
    assert len(violations) > 30
    assert {name: messages for name, messages in violations.items() if messages} == {}


def test_the_template_rules_detect_each_violation():
    source = "{{ a - b }}{% set n.x = 1 %}{{ p < 0.05 }}" + " " * MAX_LINE_LENGTH
    kinds = [re.sub(".*: ", "", violation) for violation in list_violations(source)]
    assert kinds == ["arithmetic", "mutable state", "threshold", "length"]


def analyze_with_override(directory, name, source):
    (directory / name).parent.mkdir(parents=True, exist_ok=True)
    (directory / name).write_text(source, encoding="utf-8")
    return analyze_scores([3, 5, 6], [1, 2, 4], report={"templates": directory})


def test_an_override_replaces_only_its_template(tmp_path):
    source = "<p>We saw {{ f.count(primary.n_cases) }} cases.</p>"
    results = analyze_with_override(tmp_path, "sections/results/participants.html", source)
    assert get_section_text(results, "results").startswith("We saw 3 cases. The AUC was")


def test_the_documented_names_work_in_an_override(tmp_path):
    source = (
        '<p{{ stard("20") }}>{{ f.full(primary.auc) }}; {{ f.point(results.tests[0].cutoffs[0].sensitivity, "rate") }};'
        ' {{ f.p(0.0421) }}; {{ tests|length }} {{ m.participants }} {{ cite("delong1988") }}{{ see("roc") }}.'
        ' {{ prose(study.methods, "6") }}</p>'
    )
    results = analyze_with_override(tmp_path, "sections/results/participants.html", source)
    document = DocumentBuilder(results).build_document()
    text = get_text(document.parse_body().get_element_by_id("results").find("p"))
    assert text.startswith(".89, 95% CI [") and text.endswith(
        "; .042; 1 participants (DeLong et al., 1988) (Figure 1)."
    )
    assert {row.number: row.status for row in document.checklist}["20"] == "reported"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('cite("delong1989")', '"delong1989" is not a key of references.json. Did you mean "delong1988"?'),
        ('see("rocc")', '"rocc" is not a table or figure. Did you mean "roc"?'),
        ('stard("99")', '"99" is not a checklist topic or STARD item.'),
        ("nothing.here", "'nothing' is undefined"),
        ("f.percentage(1)", "percentage"),
        ("1 / 0", "division by zero"),
        ("if", "the template fails"),
    ],
)
def test_a_mistake_in_an_override_is_an_input_error_with_its_line(tmp_path, expression, expected):
    results = analyze_with_override(tmp_path, "sections/results/participants.html", f"\n<p>{{{{ {expression} }}}}</p>")
    message = capture_error_text(render_body, results)
    assert "participants.html, line 2: the template fails" in message and expected in message


def test_a_misplaced_override_is_an_error(tmp_path):
    message = capture_error_text(render_body, analyze_with_override(tmp_path, "print.css", ""))
    assert f"Move it to {tmp_path / 'styles/print.css'}" in message


def test_an_override_of_a_removed_template_is_reported(tmp_path):
    document = DocumentBuilder(analyze_with_override(tmp_path, "displays.html", "")).build_document()
    assert [diagnostic.code for diagnostic in document.diagnostics] == ["unused-template"]


def test_an_edited_override_is_compiled_again(tmp_path):
    for word in ("First", "Second"):
        results = analyze_with_override(tmp_path / word, "sections/results/participants.html", f"<p>{word}.</p>")
        assert get_section_text(results, "results").startswith(word)
