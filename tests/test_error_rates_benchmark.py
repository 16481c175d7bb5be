"""The simulation in benchmarks/error_rates: its true values, its counts and its command line."""

import json
import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT
from scipy.stats import norm

from benchmarks.error_rates.designs import DESIGNS, KINDS, VERIFICATION, Design
from benchmarks.error_rates.population import fit_population
from benchmarks.error_rates.quantities import evaluate_study
from benchmarks.error_rates.tables import format_cell
from benchmarks.error_rates.tally import COVERAGE, Tally
from rocreport.stats.estimate import Estimate


def run_benchmark(results_path, *arguments):
    command = [sys.executable, "-m", "benchmarks.error_rates", "--results", results_path, *arguments]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert process.returncode == 0, process.stderr
    return process.stdout


def test_a_rerun_reproduces_its_designs_and_keeps_the_others(tmp_path):
    path, options = tmp_path / "rates.json", ["--studies", "2", "--replicates", "50"]
    report = run_benchmark(path, *options, "--designs", "cases=(30|15.60) ", "--jobs", "2")
    saved_text = path.read_text(encoding="utf-8")
    assert [result["kind"] for result in json.loads(saved_text).values()] == ["Independent", "Clusters"]
    assert "| Test | Independent | Clusters | Disagreements |" in report
    run_benchmark(path, *options, "--designs", "cases=30 ", "--jobs", "1")
    assert path.read_text(encoding="utf-8") == saved_text
    assert run_benchmark(path, "--reprint") == report


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("has_groups", [False, True])
def test_each_kind_of_design_runs(kind, has_groups):
    design = next(design for design in DESIGNS if (design.kind, design.has_groups) == (kind, has_groups))
    rates = evaluate_study(design, np.random.default_rng(1), replicates=50).compute_rates()
    assert {rate["studies"] for rate in rates} == {1}
    assert sum(rate["estimable"] for rate in rates) > len(rates) / 2


@pytest.mark.parametrize("case_counts", [(2000,), (1000, 2000)])
@pytest.mark.parametrize("is_rating", [False, True])
def test_intervals_of_a_large_study_contain_the_true_values(case_counts, is_rating):
    design = Design(VERIFICATION, case_counts, 0.8, case_sd=1.5, is_rating=is_rating, sampling_interval=2)
    rates = evaluate_study(design, np.random.default_rng(1), replicates=200, level=0.9999).compute_rates()
    interval_rates = [rate for rate in rates if rate["category"] == COVERAGE]
    assert [rate["quantity"] for rate in interval_rates if rate["error_rate"] != 0] == []
    assert np.median([rate["width"] for rate in interval_rates]) < 0.1


def test_a_population_has_the_binormal_auc():
    population = fit_population(0.97, 2, False)
    assert norm.cdf((population.case_mean - population.control_mean) / 5**0.5) == pytest.approx(0.97, abs=1e-5)


def test_design_names_are_unique():
    assert len({design.name for design in DESIGNS}) == len(DESIGNS)


def test_a_cell_marks_only_a_miss_beyond_simulation_error():
    def compute_rate(miss_count):
        tally = Tally()
        for index in range(200):
            tally.add_interval("AUC", Estimate(low=0.6, high=0.8), 0.9 if index < miss_count else 0.7)
        for _ in range(50):
            tally.add_interval("AUC", Estimate(estimate=0.7), 0.7)
        return tally.compute_rates()[0]

    assert format_cell([compute_rate(18)]) == "91.0 / 91.0 (.20), NE 20"
    assert format_cell([compute_rate(30), compute_rate(0)]) == "**85.0** / 92.5 (.20), NE 20"


def test_a_tally_counts_disagreements_and_power():
    tally = Tally()
    tally.add_test("Paired AUCs", 0.04, is_null=True, interval=Estimate(low=-0.01, high=0.2))
    tally.add_test("Paired AUCs", 0.04, is_null=False, interval=Estimate(low=-0.2, high=-0.01))
    tally.add_test("Paired AUCs", None, is_null=False, interval=Estimate())
    (rate,) = tally.compute_rates()
    assert (rate["error_rate"], rate["power"], rate["disagreements"]) == (1, 0.5, 1)
