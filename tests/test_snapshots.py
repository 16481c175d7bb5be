"""results.json and the manuscript's text of every shipped config. `pytest --update-snapshots` rewrites them."""

import json

import pytest
from helpers import ROOT, render_body

import rocreport
from rocreport.common.html_tree import get_text

SNAPSHOT_DIRECTORY = ROOT / "tests/snapshots"

CONFIGS = [*sorted(ROOT.glob("configs/*.yaml")), *sorted(SNAPSHOT_DIRECTORY.glob("studies/*.yaml"))]


def flatten_results(value, path):
    """Yield one line for each record. Eight significant digits hide the rounding differences between platforms."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for index, item in enumerate(value):
            yield from flatten_results(item, f"{path}/{index}")
    elif isinstance(value, dict) and (nested := [key for key, item in value.items() if contains_records(item)]):
        yield from flatten_results({key: item for key, item in value.items() if key not in nested}, path)
        for key in nested:
            yield from flatten_results(value[key], f"{path}/{key}")
    else:
        yield f"{path} " + json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace('"', "")


def contains_records(value):
    return "[{" in json.dumps(value)


def format_results(analysis):
    results = json.loads(analysis.to_json(), parse_float=lambda text: float(f"{round(float(text), 13):.8g}") + 0.0)
    del results["provenance"]["versions"]
    return "\n".join(flatten_results(results, "")) + "\n"


def format_manuscript(analysis):
    tree = render_body(analysis)
    for line_break in tree.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    lines = []
    for block in tree.iter("h1", "h2", "h3", "h4", "p", "li", "tr", "img"):
        if block.tag == "tr":
            lines.append(" | ".join(map(get_text, block)).strip())
        elif block.tag == "img":
            lines.append(f"[{block.get('alt')}]")
        else:
            lines.append(("#" * int(block.tag[1]) + " " if block.tag[0] == "h" else "") + get_text(block))
    return "\n".join(lines).replace(f"Version {rocreport.__version__}", "Version X") + "\n"


@pytest.mark.parametrize("config", CONFIGS, ids=lambda path: path.stem)
def test_results_and_manuscript_match_their_snapshots(config, request):
    analysis = rocreport.analyze(config)
    for suffix, actual in (("results", format_results(analysis)), ("manuscript", format_manuscript(analysis))):
        snapshot = SNAPSHOT_DIRECTORY / f"{config.stem}.{suffix}.txt"
        if request.config.getoption("--update-snapshots"):
            snapshot.write_text(actual, encoding="utf-8")
        assert actual.splitlines() == snapshot.read_text(encoding="utf-8").splitlines()
