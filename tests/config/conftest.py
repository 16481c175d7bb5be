import pytest
from helpers import write_study

from rocreport import InputError
from rocreport.study import load_study


@pytest.fixture
def collect_diagnostics(tmp_path, monkeypatch):
    """Load study.yaml, in which `test` is on line 4 and `extra` starts on line 5, and return its errors."""
    monkeypatch.chdir(tmp_path)

    def collect_study_diagnostics(test="", extra=""):
        write_study(tmp_path, test=test, extra=extra)
        with pytest.raises(InputError) as caught:
            load_study("study.yaml")
        return caught.value.diagnostics

    return collect_study_diagnostics


@pytest.fixture
def assert_single_error(collect_diagnostics):
    def assert_diagnostic(code, location, text, **parts):
        (diagnostic,) = collect_diagnostics(**parts)
        assert diagnostic.code == code
        assert str(diagnostic).startswith(f"study.yaml, line {location}: ")
        assert text in diagnostic.text
        assert diagnostic.hint

    return assert_diagnostic
