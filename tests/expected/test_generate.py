import json
import subprocess

from helpers import ROOT, find_program, flatten_json, load_expected
from pytest import approx


def test_r_script_reproduces_every_expected_file(tmp_path):
    subprocess.run([find_program("Rscript"), "tests/expected/generate.R", tmp_path], cwd=ROOT, check=True, timeout=120)
    generated = {path.stem: json.loads(path.read_text()) for path in tmp_path.iterdir()}
    committed = {path.stem: load_expected(path.stem) for path in (ROOT / "tests/expected").glob("*.json")}
    assert flatten_json(generated) == {
        path: approx(value, rel=1e-9, abs=1e-14) if isinstance(value, float) else value
        for path, value in flatten_json(committed).items()
    }
