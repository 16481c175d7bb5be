"""Invariants of the result records, including those of the optional analyses."""

import math
from dataclasses import FrozenInstanceError, fields, is_dataclass, replace

import numpy as np
import pytest
from helpers import ROOT, make_config, make_frame

import rocreport
from rocreport.accuracy.result import Contrast
from rocreport.common.records import list_public_fields
from rocreport.stats.array_record import ArrayRecord
from rocreport.stats.estimate import Estimate

STUDY_DIRECTORY = ROOT / "tests/snapshots/studies"
INPUT_FIELDS = ("study", "spec", "scale")  # references to the config and the data, which are not results


@pytest.fixture(scope="module", params=["every-analysis", "weights", "clusters"])
def config_path(request):
    return STUDY_DIRECTORY / f"{request.param}.yaml"


@pytest.fixture(scope="module")
def results(config_path):
    return rocreport.analyze(config_path)


def iter_values(value, path="results"):
    """Yield the path and value of every node, including internal fields."""
    yield path, value
    if is_dataclass(value):
        children = {item.name: getattr(value, item.name) for item in fields(value) if item.name not in INPUT_FIELDS}
    else:
        children = value if isinstance(value, frozendict) else dict(enumerate(value)) if type(value) is tuple else {}
    for key, child in children.items():
        yield from iter_values(child, f"{path}.{key}")


def iter_unformatted_floats(value, path="results", has_format=False):
    """Only the values of an Estimate and the difference of a Contrast may inherit a format."""
    if isinstance(value, float) and not has_format:
        yield path
    elif is_dataclass(value):
        for name, number_format in list_public_fields(type(value)).items():
            can_inherit = isinstance(value, Estimate) or (isinstance(value, Contrast) and name == "difference")
            is_formatted = number_format is not None or (can_inherit and has_format)
            yield from iter_unformatted_floats(getattr(value, name), f"{path}.{name}", is_formatted)
    elif isinstance(value, tuple | frozendict):
        for key, item in value.items() if isinstance(value, frozendict) else enumerate(value):
            yield from iter_unformatted_floats(item, f"{path}.{key}", has_format)


def test_results_are_deeply_immutable_and_keyword_only(results):
    for path, value in iter_values(results):
        if is_dataclass(value):
            assert all(item.kw_only for item in fields(value)), path
            with pytest.raises(FrozenInstanceError):
                setattr(value, fields(value)[0].name, None)
        elif isinstance(value, np.ndarray):
            assert not value.flags.writeable, path
        else:
            assert isinstance(value, tuple | frozendict | str | int | float | None), path


def test_two_analyses_of_one_study_are_equal_at_every_node(config_path, results):
    other_results = rocreport.analyze(config_path)
    assert results == other_results
    for (path, value), (_, other_value) in zip(iter_values(results), iter_values(other_results), strict=True):
        assert isinstance(value, np.ndarray) or (value == other_value) is True, path


def test_results_differ_if_a_nested_value_differs(results):
    test = results.tests[0]
    assert results != replace(results, tests=(replace(test, auc=replace(test.auc, low=0.0)), *results.tests[1:]))
    assert test.plot != replace(test.plot, sensitivity=test.plot.sensitivity[::-1])
    assert test.plot != replace(test.plot, band=np.zeros((2, 101)))


def test_every_float_field_declares_its_number_format(results):
    assert list(iter_unformatted_floats(results)) == []


def test_array_records_with_nan_are_equal(results):
    first, second = (replace(results.tests[0].plot, band=np.array([np.nan, 1])) for _ in range(2))
    assert isinstance(first, ArrayRecord) and first == second


@pytest.mark.parametrize("data", [{}, {"weight": "w"}, {"cluster": "site"}])
@pytest.mark.parametrize(("cases", "controls"), [([1], [1]), ([2, 2], [2, 2, 2]), ([3, 4], [1, 2]), ([1], [2, 3, 4])])
def test_undefined_values_are_none_and_never_nan(cases, controls, data):
    row_count = len(cases) + len(controls)
    frame = make_frame(cases, controls, w=range(1, row_count + 1), site=list("ABABA"[:row_count]))
    test = {
        "cutoffs": {"prespecified": [0, 9], "exploratory": "youden", "rule_out": 1, "rule_in": 9},
        "bands": [0, 9],
        "partial_auc": {"specificity": [0.8, 1]},
        "minimum": {"auc": 0.6, "sensitivity": 0.6},
    }
    config = make_config(test, data=data, prevalence=0.1, precision_recall=True, intervals={"replicates": 50})
    results = rocreport.analyze(config, frame)
    assert [path for path, value in iter_values(results) if isinstance(value, float) and math.isnan(value)] == []
    assert results == rocreport.analyze(config, frame)
