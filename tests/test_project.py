"""The examples, the docs and the installed package."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
import yaml
from helpers import ROOT, find_program, render_body, require_pdf_support

import rocreport
from rocreport.config.source import ConfigSource
from rocreport.config.validation import validate_section
from rocreport.document.environment import Templates
from rocreport.study import Study

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/*.yaml")), ids=lambda path: path.stem)
def test_each_config_gives_a_report_that_mentions_every_display(path):
    tree = render_body(rocreport.analyze(path))
    mentioned = set(tree.xpath("./section[@id='results']//a/@href"))
    assert {f"#{figure.get('id')}" for figure in tree.iter("figure")} == mentioned


def test_the_example_script_runs(capsys):
    runpy.run_path(str(ROOT / "examples/from_dataframe.py"))
    assert "Mean texture: 0.776" in capsys.readouterr().out


def test_generated_docs_are_current():
    for name, text in runpy.run_path(str(ROOT / "docs/generate.py"))["render_files"]().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run `make docs`"


def test_the_docs_links_lead_somewhere_and_their_configs_are_valid():
    checked = 0
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        assert all(
            (page.parent / link).exists()
            for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", re.sub(r"(?s)```.*?```", "", text))
        ), page.name
        for block in re.findall(r"(?s)```yaml\n(.*?)```", text):
            keys = {"tests": {"column": "a", "direction": "higher"}} | yaml.load(block, yaml.BaseLoader)
            keys.pop("extends", None)
            checked += bool(validate_section(Study, ConfigSource(name=page.name, values=keys)))
    assert checked > 10


def test_the_manual_names_every_display():
    manual = (ROOT / "docs/manuscript.md").read_text(encoding="utf-8")
    assert not [name for name in Templates().display_names if f"`{name}`" not in manual]


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_works_outside_the_checkout(tmp_path, route):
    require_pdf_support()
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "*-report", "tests"))

    def call(*command, cwd=tmp_path):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    if route == "git":
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Test"],
        ):
            call(find_program("git"), *step, cwd=source)
        package = f"git+{source.as_uri()}"
    else:
        call(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", source)
        (package,) = tmp_path.glob("dist/*.whl")
    # The new environment borrows this one's libraries, but not the link to the checkout, so nothing is downloaded.
    venv.create(tmp_path / "env", symlinks=True)
    (libraries,) = tmp_path.glob("env/lib/*/site-packages")
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    call(
        tmp_path / "env/bin/python",
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--ignore-installed",
        package,
    )
    shutil.rmtree(source)
    assert str(libraries) in call(tmp_path / "env/bin/python", "-c", "import rocreport; print(rocreport.__file__)")
    call(tmp_path / "env/bin/rocreport", "example", "mine")
    assert "All 34 STARD items are answered" in call(tmp_path / "env/bin/rocreport", "build", "mine/study.yaml")
    assert (tmp_path / "mine/study-report/report.pdf").stat().st_size > 50_000
