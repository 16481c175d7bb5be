"""The analyses of one simulated study, and the comparison of each result with its true value."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import rocreport
from benchmarks.error_rates.designs import INDEPENDENT, VERIFICATION, WEIGHTS, Design, simulate_study
from benchmarks.error_rates.population import CUTOFF, mix_curves
from benchmarks.error_rates.tally import ONE_SIDED, TWO_SIDED, Tally
from rocreport.stats.curve import FALSE_POSITIVE_RATE_GRID
from rocreport.stats.estimate import Estimate
from rocreport.study import load_study
from rocreport.workflows.analysis import analyze_study

PAIRED_COLUMNS = ("primary", "equal", "equal_2", "better", "crossing", "noise")
GROUP_COLUMNS = ("primary", "varying")
STATED_PREVALENCE = 0.1
TARGET_RATE = 0.9  # of `min_sensitivity` and `min_specificity`
RULE_OUT, RULE_IN = CUTOFF - 1, CUTOFF + 1
PARTIAL_RANGE_STARTS = {"specificity": 0.8, "sensitivity": 0.9}
BAND_RATES = (0.02, 0.1, 0.3)
PROPORTION_NAMES = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "accuracy": "Accuracy",
}
RATIO_NAMES = {"lr_positive": "LR+", "lr_negative": "LR−", "dor": "Diagnostic odds ratio"}
SELECTED_MEASURES = {
    "youden": ("sensitivity", "specificity", "ppv", "lr_negative"),
    "min_sensitivity": ("sensitivity", "specificity"),
}


@dataclass(frozen=True)
class SimulatedStudy:
    design: Design
    frame: pd.DataFrame
    intervals: dict

    def build_config(self, tests, **sections):
        config = {
            "data": build_data_section(self.design),
            "reference": {"column": "diagnosis", "positive": 1},
            "design": {"type": "cohort"},
            "intervals": self.intervals,
            "tests": tests,
        }
        if self.design.kind == VERIFICATION:
            config["design"]["verification"] = {"strata": [CUTOFF]}
        return config | sections

    def run_analysis(self, tests, **sections):
        return rocreport.analyze(self.build_config(tests, **sections), self.frame)


def build_data_section(design):
    section = {"allow_duplicate_rows": True}  # ratings repeat by chance
    if design.cluster_count:
        section["cluster"] = "cluster"
    if design.kind == WEIGHTS:
        section["weight"] = "weight"
    return section


def build_test(column, **keys):
    return {"column": column, "direction": "higher", "cutoffs": {"prespecified": [CUTOFF]}} | keys


def evaluate_study(design, rng, **intervals):
    """Simulate one study, and tally every quantity that `design` supports. `intervals` is that config section."""
    tally = Tally()
    columns = GROUP_COLUMNS if design.has_groups else PAIRED_COLUMNS
    intervals["seed"] = int(rng.integers(2**31))
    study = SimulatedStudy(design, simulate_study(design, columns, rng), intervals)
    if design.has_groups:
        second_frame = simulate_study(design.build_second_sample_design(), columns, rng)
        tally_different_participants(tally, study, second_frame)
    else:
        tally_same_participants(tally, study)
        tally_equal_tests(tally, study)
        tally_one_sided_tests(tally, study)
        tally_band(tally, study)
        tally_verdicts(tally, study)
    return tally


def tally_same_participants(tally, study):
    """`equal` gives each comparison's type I error, and `better` its power."""
    design = study.design
    population = design.get_population("primary")
    partial_auc = {"specificity": [PARTIAL_RANGE_STARTS["specificity"], 1]}
    cutoffs = {
        "prespecified": [CUTOFF],
        "exploratory": ["youden", {"min_sensitivity": TARGET_RATE}, {"min_specificity": TARGET_RATE}],
        "rule_out": RULE_OUT,
        "rule_in": RULE_IN,
    }
    analysis = study.run_analysis(
        [
            build_test("primary", partial_auc=partial_auc, cutoffs=cutoffs),
            build_test("equal", partial_auc=partial_auc),
            build_test("better", partial_auc=partial_auc),
        ],
        prevalence=STATED_PREVALENCE,
    )
    primary = analysis.tests[0]
    tally.add_interval("AUC", primary.auc, design.auc)
    tally_partial_auc(tally, primary, population)
    tally_prespecified_cutoff(tally, primary.main_cutoff, population, design.prevalence)
    tally_zones(tally, primary.zones, population, design.prevalence)
    tally_selected_cutoffs(tally, primary, population, design.prevalence)
    for pair in analysis.comparison.pairs[:2]:
        tally_pair(tally, pair, design)
    tally_overall_comparison(tally, analysis.comparison, is_null=False)


def tally_partial_auc(tally, test, population):
    focus, (start, _) = test.partial_auc.focus, test.partial_auc.range
    true_value = population.curve.compute_partial_auc(focus, start)
    tally.add_interval(f"Partial AUC, {focus} from {start:.0%}", test.partial_auc.raw, true_value)


def tally_prespecified_cutoff(tally, cutoff, population, prevalence):
    true_values = population.compute_measures(CUTOFF, prevalence)
    for measure, name in (PROPORTION_NAMES | RATIO_NAMES).items():
        tally.add_interval(name, getattr(cutoff, measure), true_values[measure], is_ratio=measure in RATIO_NAMES)
    true_values = population.compute_measures(CUTOFF, STATED_PREVALENCE)
    for measure in "ppv", "npv":
        name = f"{PROPORTION_NAMES[measure]} at a stated prevalence"
        tally.add_interval(name, getattr(cutoff.at_prevalence[0], measure), true_values[measure])


def tally_zones(tally, zones, population, prevalence):
    rates = [np.array(population.compute_rates(edge)) for edge in (RULE_OUT, RULE_IN)]
    control_share, case_share = rates[0] - rates[1]
    tally.add_interval("LR of a score band", zones.bands[1].likelihood_ratio, case_share / control_share, is_ratio=True)
    true_share = prevalence * case_share + (1 - prevalence) * control_share
    tally.add_interval("Share between two cutoffs", zones.share_between, true_share)


def tally_selected_cutoffs(tally, test, population, prevalence):
    """A rule that no cutoff satisfies gives intervals that are not estimable."""
    cutoffs = {rule.rule: cutoff for cutoff in test.cutoffs for rule in cutoff.rules}
    for rule, measures in SELECTED_MEASURES.items():
        cutoff = cutoffs.get(rule)
        true_values = population.compute_measures(cutoff.value if cutoff else CUTOFF, prevalence)
        for measure in measures:
            name = f"{(PROPORTION_NAMES | RATIO_NAMES)[measure]} at the `{rule}` cutoff"
            interval = cutoff and getattr(cutoff, measure)
            tally.add_interval(name, interval, true_values[measure], is_ratio=measure in RATIO_NAMES)
    intervals = {rule.rule: rule.at_target for cutoff in test.cutoffs for rule in cutoff.rules}
    true_value = population.curve.interpolate_specificity(TARGET_RATE)
    tally.add_interval("Specificity at a target sensitivity", intervals.get("min_sensitivity"), true_value)
    true_value = population.curve.interpolate_sensitivity(1 - TARGET_RATE)
    tally.add_interval("Sensitivity at a target specificity", intervals.get("min_specificity"), true_value)


def tally_pair(tally, pair, design):
    def compute_true_values(column):
        population = design.get_population(column)
        partial_auc = population.curve.compute_partial_auc("specificity", PARTIAL_RANGE_STARTS["specificity"])
        measures = population.compute_measures(CUTOFF, design.prevalence)
        return np.array([population.curve.auc, partial_auc, measures["sensitivity"], measures["specificity"]])

    contrasts = {
        "AUCs": pair,
        "partial AUCs": pair.partial,
        "sensitivities": pair.sensitivity,
        "specificities": pair.specificity,
    }
    true_differences = compute_true_values(pair.a) - compute_true_values(pair.b)
    for (name, contrast), true_difference in zip(contrasts.items(), true_differences, strict=True):
        tally.add_contrast(f"Paired {name}", contrast, true_difference)


def tally_overall_comparison(tally, comparison, *, is_null):
    tally.add_test("Three tests, overall", comparison.overall and comparison.overall.p, is_null=is_null)
    tally.add_test("Any pair of tests, after Holm", find_min_adjusted_p(comparison.pairs), is_null=is_null)


def find_min_adjusted_p(pairs):
    return min((pair.p_adjusted for pair in pairs if pair.p_adjusted is not None), default=None)


def tally_equal_tests(tally, study):
    analysis = study.run_analysis([build_test(column) for column in ("primary", "equal", "equal_2")])
    tally_overall_comparison(tally, analysis.comparison, is_null=True)
    tally.add_decision("Curves cross", analysis.comparison.pairs[0].curves_cross, is_null=True)


def tally_one_sided_tests(tally, study):
    """`minimum` and `margin` change the default intervals, so they have their own analysis."""
    design = study.design
    true_values = design.get_population("primary").compute_measures(CUTOFF, design.prevalence)
    minimum = {"auc": design.auc} | {name: float(true_values[name]) for name in ("sensitivity", "specificity")}
    analysis = study.run_analysis(
        [build_test("primary", minimum=minimum), build_test("equal"), build_test("better", minimum=minimum)],
        comparison={"margin": design.effect_size, "pairs": "primary"},
    )
    primary, _, better = analysis.tests
    tally.add_interval("AUC, with a minimum", primary.auc, design.auc)
    for test in primary, better:
        for result in test.minimums:
            tally.add_test(
                f"{PROPORTION_NAMES.get(result.measure, 'AUC')} above a minimum",
                result.p,
                is_null=test is primary,
                interval=result.observed,
                null_value=result.minimum,
                category=ONE_SIDED,
            )
    for pair in analysis.comparison.pairs:
        is_inferior = pair.b == "better"
        tally.add_contrast("Paired AUCs with a margin", pair, -design.effect_size if is_inferior else 0)
        tally.add_test(
            "Non-inferiority",
            pair.non_inferiority.p,
            is_null=is_inferior,
            interval=pair.difference,
            null_value=-design.effect_size,
            category=ONE_SIDED,
        )


def tally_band(tally, study):
    """Only figures have the band, so this calls the function that `rocreport.build` runs before it renders them."""
    population = study.design.get_population("primary")
    tests = [build_test("primary", partial_auc={"sensitivity": [PARTIAL_RANGE_STARTS["sensitivity"], 1]})]
    config = study.build_config(tests, precision_recall=True, prevalence=STATED_PREVALENCE)
    (test,) = analyze_study(load_study(config, has_frame=True), study.frame, with_band=True)[0].tests
    tally_partial_auc(tally, test, population)
    true_value = population.curve.compute_average_precision(STATED_PREVALENCE)
    tally.add_interval("Average precision", test.average_precision, true_value)
    for rate in BAND_RATES:
        interval = None
        if test.plot.band is not None:
            low, high = (np.interp(rate, FALSE_POSITIVE_RATE_GRID, limits) for limits in test.plot.band)
            interval = Estimate(low=low, high=high)
        name = f"ROC band at specificity {1 - rate:.0%}"
        tally.add_interval(name, interval, population.curve.interpolate_sensitivity(rate))


def tally_verdicts(tally, study):
    """`noise` gives the type I error of the claims that a test discriminates and that it has a net benefit."""
    design, cutoffs = study.design, {"exploratory": ["youden"]}
    analysis = study.run_analysis(
        [build_test("primary", cutoffs=cutoffs), build_test("noise", cutoffs=cutoffs), build_test("crossing")],
        comparison={"pairs": "primary"},
        decision_curve=True,
    )
    primary, noise, _ = analysis.tests
    tally.add_decision("Curves cross", analysis.comparison.pairs[1].curves_cross, is_null=False)
    if design.kind == INDEPENDENT:
        for test in primary, noise:
            p = test.chance_test and test.chance_test.p
            tally.add_test("AUC against .50", p, is_null=test is noise, interval=test.auc, null_value=0.5)
    strategies = {strategy.test: strategy for strategy in analysis.decision_curve.strategies}
    for test, name, category in (
        (noise, "False net benefit at an AUC of .50", ONE_SIDED),
        (primary, "False net benefit at either end of a range", TWO_SIDED),
    ):
        is_false_claim = has_false_net_benefit(strategies[test.column], test.main_cutoff.value, design)
        tally.add_decision(name, is_false_claim, is_null=True, category=category)
        tally.add_decision(name, bool(strategies["primary"].superior), is_null=False, category=category)


def has_false_net_benefit(strategy, cutoff, design):
    """Return whether a claimed range has a threshold at which treating all or none is in fact at least as good."""
    true_values = design.get_population(strategy.test).compute_measures(cutoff, design.prevalence)
    return any(not 1 - true_values["npv"] < start <= stop < true_values["ppv"] for start, stop in strategy.superior)


def tally_different_participants(tally, study, second_frame):
    """`primary` gives each comparison's type I error, and `varying` its power."""
    design = study.design
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "second_sample.csv")
        second_frame.to_csv(path, index=False)
        data = build_data_section(design.build_second_sample_design()) | {"file": str(path)}
        analysis = study.run_analysis(
            [build_test(column) for column in GROUP_COLUMNS],
            subgroups=["group"],
            second_sample={"data": data, "disjoint": True},
        )
    (grouping,) = analysis.subgroups
    smallest_group = grouping.levels[0].tests[0]
    tally.add_interval("AUC in the smallest group", smallest_group.auc, design.auc)
    true_sensitivity = design.get_population("primary").compute_rates(CUTOFF)[1]
    tally.add_interval("Sensitivity in the smallest group", smallest_group.main_cutoff.sensitivity, true_sensitivity)
    for index, column in enumerate(GROUP_COLUMNS):
        is_null = column == "primary"
        populations = [design.get_population(column, group_index) for group_index in range(len(design.case_counts))]
        aucs = np.array([population.curve.auc for population in populations])
        pooled_auc, within_auc = mix_curves(populations, design.group_shares).auc, design.group_shares @ aucs
        pairs = [pair for pair in grouping.pairs if pair.test == column]
        largest_group_pair = pairs[len(aucs) - 2]  # group 0 against the last group
        tally.add_contrast("AUCs of two groups", largest_group_pair, aucs[0] - aucs[-1])
        tally.add_contrast(
            "AUCs of two samples", analysis.second_sample.pairs[index], 0 if is_null else pooled_auc - aucs[0]
        )
        if grouping.overall:
            tally.add_test("Three or more groups, overall", grouping.overall[index].p, is_null=is_null)
            tally.add_test("Any pair of groups, after Holm", find_min_adjusted_p(pairs), is_null=is_null)
        case_mix, suffix = grouping.case_mix[index], "equal groups" if is_null else "unequal groups"
        tally.add_interval(f"Within-group AUC, {suffix}", case_mix.within, within_auc)
        tally.add_interval(f"Pooled minus within, {suffix}", case_mix.gap, pooled_auc - within_auc)
