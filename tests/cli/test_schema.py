import json

import jsonschema
import pytest
import yaml
from helpers import ROOT

from rocreport.cli.main import main


@pytest.fixture
def validator(capsys):
    assert main(["schema"]) == 0
    return jsonschema.Draft202012Validator(json.loads(capsys.readouterr().out))


def test_schema_accepts_the_example_configs(validator):
    configs = [yaml.safe_load(path.read_text(encoding="utf-8")) for path in ROOT.glob("configs/*.yaml")]
    assert configs
    assert [error.message for config in configs for error in validator.iter_errors(config)] == []


def test_schema_accepts_short_forms(validator):
    assert validator.is_valid({"extends": "a.yaml", "data": "a.csv", "prevalence": 0.1, "title": None})


def test_schema_rejects_an_unknown_key_and_an_invalid_choice(validator):
    assert not validator.is_valid({"titel": "A"})
    assert not validator.is_valid({"tests": [{"column": "a", "direction": "up"}]})
