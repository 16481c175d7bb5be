import hashlib
import json
import os
import subprocess
import sys

import psutil
import pytest
from helpers import COMMAND, PHQ9, read_page_text, require_pdf_support, run_cli, wait_until, write_study

from rocreport.cli.main import main
from rocreport.common.executors import count_cpus


def test_build_prints_the_result_the_files_and_the_open_items(tmp_path):
    write_study(tmp_path, test="cutoffs: {prespecified: 4}")
    output = run_cli("build", "study.yaml", "--format", "html", cwd=tmp_path).stdout
    assert output.startswith(
        "score: AUC = .89, 95% CI [.26, .99]; at ≥ 4 (prespecified), sensitivity = .67 and specificity = .67\n\n"
        "Wrote\n  study-report/report.html\n  study-report/results.json\n  study-report/review.html\n"
    )
    assert "  6   participants.eligibility\n" in output
    assert "until design.type is set" in output


def test_invalid_input_exits_with_2_and_keeps_earlier_outputs(tmp_path):
    config = write_study(tmp_path)
    run_cli("build", config, "--format", "json")
    expected = (tmp_path / "study-report/results.json").read_bytes()
    write_study(tmp_path, "score,dx\n3,ill\nx,well\n")
    for arguments in (
        ["build", config],
        ["build", config, "--format", "word"],
        ["build", tmp_path / "missing.yaml"],
        ["submit", config],
        ["batch", config, "--jobs", 0],
    ):
        process = run_cli(*arguments, cwd=tmp_path)
        assert (process.returncode, process.stdout) == (2, "")
        assert "Traceback" not in process.stderr
    assert (tmp_path / "study-report/results.json").read_bytes() == expected


@pytest.mark.skipif(count_cpus() < 2, reason="a render worker requires a second CPU")
@pytest.mark.parametrize("command", ["build", "submit"])
def test_a_killed_render_worker_exits_with_1_and_keeps_earlier_outputs(tmp_path, command):
    config, output_directory = write_study(tmp_path), tmp_path / "out"
    main(["build", str(config), "--format", "json", "--out", str(output_directory)])
    expected = {path: path.read_bytes() for path in output_directory.iterdir()}
    write_study(tmp_path, "score,dx\n3,ill\n4,ill\n1,well\n3,well\n")
    arguments = [*COMMAND, command, config, "--out", output_directory]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        wait_until(psutil.Process(process.pid).children)[-1].kill()
        assert process.communicate(timeout=120) == (
            "",
            "A worker process stopped before it finished, possibly for lack of memory. "
            "Close other programs, and run the command again.\n",
        )
    assert process.returncode == 1
    assert {path: path.read_bytes() for path in output_directory.iterdir()} == expected


@pytest.mark.parametrize("command", ["build", "submit", "batch"])
def test_a_command_warns_of_an_unused_template_and_leaves_no_temporary_file(tmp_path, command):
    require_pdf_support()
    for name in ("overrides", "temporary"):
        (tmp_path / name).mkdir()
    (tmp_path / "overrides/extra.html").touch()
    config = write_study(tmp_path, extra="report: {templates: overrides, dpi: 150}")
    environment = os.environ | {"TMPDIR": str(tmp_path / "temporary"), "PYTHONWARNINGS": "error"}
    process = run_cli(command, config, "--out", tmp_path / "out", env=environment)
    assert process.returncode == 0
    (warning,) = process.stderr.splitlines()
    assert "extra.html: no built-in template has this name" in warning
    assert list((tmp_path / "temporary").iterdir()) == []


def test_a_closed_output_pipe_gives_no_traceback():
    with subprocess.Popen([*COMMAND, "schema"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 1)


def test_outputs_record_their_provenance_but_no_path_or_identifier(tmp_path):
    rows = "".join(f"SECRET{index},{index % 7},{'ill' if index % 2 else 'well'}\n" for index in range(20))
    assert main(["build", str(write_study(tmp_path, "id,score,dx\n" + rows)), "--format", "html"]) == 0
    output_directory = tmp_path / "study-report"
    provenance = json.loads((output_directory / "results.json").read_text())["provenance"]
    assert provenance["data_sha256"] == hashlib.sha256((tmp_path / "study.csv").read_bytes()).hexdigest()
    assert provenance["seed"] == 1
    assert provenance["versions"]["rocreport"] in read_page_text(output_directory / "report.html")
    for path in output_directory.iterdir():
        assert "SECRET" not in path.read_text()
        assert str(tmp_path) not in path.read_text()


@pytest.mark.parametrize(
    ("arguments", "unused_modules"),
    [
        (["--help"], {"numpy", "pydantic", "yaml"}),
        (
            ["build", PHQ9, "--format", "json", "--out", "out"],
            {"matplotlib", "weasyprint", "jinja2", "docx", "pandas", "scipy", "multiprocessing"},
        ),
        (["check", PHQ9], {"matplotlib", "weasyprint", "docx", "pandas"}),
    ],
)
def test_a_command_imports_only_the_libraries_that_it_uses(tmp_path, arguments, unused_modules):
    command = [sys.executable, "-X", "importtime", "-m", "rocreport", *arguments]
    import_log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    imported_modules = {line.rpartition("|")[2].strip() for line in import_log.splitlines()}
    assert "argparse" in imported_modules
    assert not unused_modules & imported_modules
