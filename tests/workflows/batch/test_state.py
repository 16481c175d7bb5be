import json
import shutil

import pytest
from helpers import ROOT, run_cli, write_study

from rocreport.workflows.batch.runner import build_study


@pytest.fixture
def config(tmp_path):
    """A study with prose and a template override, already built into `out`."""
    (tmp_path / "overrides/tables").mkdir(parents=True)
    (tmp_path / "overrides/tables/custom.html").touch()
    (tmp_path / "intro.md").write_text("Hello.")
    config = write_study(tmp_path, extra="introduction: intro.md\nreport: {templates: overrides}")
    assert is_rebuilt(config)
    assert not is_rebuilt(config)
    return config


def is_rebuilt(config, formats=()):
    outcome = build_study(config, config.parent / "out", formats)
    assert not outcome.errors
    return not outcome.is_unchanged


def append_newline(path):
    path.write_bytes(path.read_bytes() + b"\n")


@pytest.mark.parametrize("name", ["study.yaml", "study.csv", "intro.md", "overrides/tables/custom.html"])
def test_a_changed_input_is_rebuilt(config, tmp_path, name):
    append_newline(tmp_path / name)
    assert is_rebuilt(config)


def test_a_moved_template_is_rebuilt(config, tmp_path):
    (tmp_path / "overrides/tables").rename(tmp_path / "overrides/figures")
    assert is_rebuilt(config)


def test_a_deleted_output_or_a_new_format_is_rebuilt(config, tmp_path):
    (tmp_path / "out/results.json").unlink()
    assert is_rebuilt(config)
    assert is_rebuilt(config, ("html",))


def test_changed_code_or_built_in_templates_are_rebuilt_under_the_same_version(tmp_path):
    installation = tmp_path / "installation"
    for name in ("rocreport", "templates"):
        shutil.copytree(ROOT / name, installation / name)
    arguments = ["batch", write_study(tmp_path), "--out", tmp_path / "out", "--format", "json"]

    def run_batch():
        return run_cli(*arguments, cwd=installation).stdout.partition(",")[0]  # `python -m` prefers this copy

    assert [run_batch(), run_batch()] == ["1 built", "0 built"]
    for name in ("rocreport/stats/auc.py", "templates/manuscript.html"):
        append_newline(installation / name)
        assert run_batch() == "1 built", name


@pytest.mark.parametrize("keeps_fingerprint", [False, True])
def test_state_in_the_layout_of_release_0_1_is_rebuilt(config, tmp_path, keeps_fingerprint):
    manifest_path = tmp_path / "out/.rocreport.json"
    manifest = json.loads(manifest_path.read_text())
    manifest["batch"] = {
        "fingerprint": manifest["batch"]["fingerprint"] if keeps_fingerprint else "0" * 64,
        "outcome": {"name": "study", "auc": 0.5, "files": ["results.json"], "warnings": [], "error": ""},
    }
    manifest_path.write_text(json.dumps(manifest))
    assert is_rebuilt(config)
    assert not is_rebuilt(config)
