"""A verdict in the text follows from the printed numbers."""

import re
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from helpers import analyze_scores, get_section_text, make_config, make_test_configs, simulate_frame

import rocreport
from rocreport.content.journal_styles import JOURNAL_STYLES
from rocreport.document.number_formatter import NumberFormatter
from rocreport.stats.estimate import Estimate

NUMBER = r"(−?\d*\.?\d+%?)"
INTERVAL = rf"{NUMBER}[,;]? \(?95% CI,? \[?{NUMBER}(?:, |-| to ){NUMBER}[\]);]"
GRADES = {"poor": ("0.6", "0.7"), "fair": ("0.7", "0.8"), "good": ("0.8", "0.9"), "excellent": ("0.9", "1")}

pytestmark = pytest.mark.parametrize("style", ["apa", "ama"])


def parse_number(text):
    return Decimal(text.replace("−", "-").removesuffix("%")) / (100 if text.endswith("%") else 1)


def search_text(pattern, text):
    return re.search(pattern, text).groups()


def draw_offset(rng):
    return float(rng.choice([-1, 1]) * 10 ** rng.uniform(-9, -2))


def test_an_auc_just_below_a_grade_prints_below_it(style):
    # The cases win 897 of 1,000 pairs.
    results = analyze_scores([200] * 8 + [49.5, 46.5], range(100), report={"auc_label": True, "style": style})
    text = get_section_text(results, "results")
    assert re.search(r"AUC was 0?\.897\b", text)
    assert "“good.”" in text


@pytest.mark.parametrize(("p", "level", "expected"), [(0.0504, 0.95, ".0504"), (0.0002, 0.9999, ".0002")])
def test_a_p_value_just_above_alpha_prints_above_it(style, p, level, expected):
    assert NumberFormatter(style=JOURNAL_STYLES[style], level=level).format_p(p) == expected


@pytest.mark.parametrize("number_format", ["prop", "rate", "gap"])
def test_printed_limits_keep_their_side_of_a_boundary_and_enclose_the_estimate(style, number_format):
    rng = np.random.default_rng(1)
    for _ in range(300):
        boundary = str(rng.choice(["0", "-0.05", "0.8", "0.875"]))
        low = float(boundary) + draw_offset(rng)
        point, high = (low + np.cumsum(10 ** rng.uniform(-5, -1.5, 2))).tolist()
        formatter = NumberFormatter(
            style=JOURNAL_STYLES[style],
            participant_count=int(rng.choice([50, 500])),
            boundaries=frozendict({low: (float(boundary),)} if boundary != "0" else {}),
        )
        parts = formatter.format_parts(Estimate(estimate=point, low=low, high=high), number_format)
        printed_point, printed_low, printed_high = map(parse_number, parts)
        assert printed_low.compare(Decimal(boundary)) == np.sign(low - float(boundary))
        assert np.sign(printed_high) == np.sign(high)
        assert printed_low <= printed_point <= printed_high


def test_every_verdict_follows_from_the_printed_numbers(style):
    tests = make_test_configs("score", "other", cutoffs={"prespecified": 1})
    tests[0]["minimum"] = {"sensitivity": 0.6}
    config = make_config(tests=tests, comparison={"margin": 0.05}, report={"style": style, "auc_label": True})
    results = rocreport.analyze(config | {"intervals": {"replicates": 50}}, simulate_frame(tests=("score", "other")))
    test, (pair,) = results.tests[0], results.comparison.pairs
    rng = np.random.default_rng(2)
    for _ in range(12):
        # Each limit is just on the side of its boundary that its p value implies.
        minimum_offset, pair_offset, margin_offset = (draw_offset(rng) for _ in range(3))
        is_margin_decisive = rng.random() < 0.5
        auc = replace(test.auc, estimate=float(rng.choice([0.7, 0.8, 0.9])) + draw_offset(rng), low=0.6, high=0.95)
        sensitivity = Estimate(estimate=0.75, low=0.6 + minimum_offset, high=0.9)
        minimum = replace(test.minimums[0], observed=sensitivity, p=0.025 - minimum_offset)
        cutoff = replace(test.main_cutoff, sensitivity=sensitivity)
        low = -0.05 + margin_offset if is_margin_decisive else pair_offset
        p = 0.4 if is_margin_decisive else 0.05 - pair_offset
        one_sided_p = 0.025 - margin_offset if is_margin_decisive else 0.01
        modified_pair = replace(
            pair,
            difference=replace(pair.difference, estimate=0.1, low=low, high=0.2),
            p=p,
            p_adjusted=p,
            non_inferiority=replace(pair.non_inferiority, p=one_sided_p, p_adjusted=one_sided_p),
        )
        modified_results = replace(
            results,
            tests=(replace(test, auc=auc, cutoffs=(cutoff,), minimums=(minimum,)), results.tests[1]),
            comparison=replace(results.comparison, pairs=(modified_pair,)),
        )
        text = get_section_text(modified_results, "results")

        printed_auc, _, _, grade = search_text(rf"AUC (?:for score )?was {INTERVAL}.*?labeled “(\w+)", text)
        assert Decimal(GRADES[grade][0]) <= parse_number(printed_auc) < Decimal(GRADES[grade][1])

        _, printed_low, _ = search_text(rf"sensitivity(?: of|,) {INTERVAL}", text)
        verdict, printed_p = search_text(rf"(exceeded|not shown to exceed) the prespecified.*?[pP] = {NUMBER}", text)
        assert (verdict == "exceeded") == (parse_number(printed_p) < Decimal("0.025"))
        assert parse_number(printed_low).compare(Decimal("0.6")) == (1 if verdict == "exceeded" else -1)

        verdict, _, printed_low, _, printed_p = search_text(
            rf"(was higher|did not differ).*?difference(?: =|,) {INTERVAL}.*?[pP] = {NUMBER}", text
        )
        assert parse_number(printed_p).compare(Decimal("0.05")) == (-1 if verdict == "was higher" else 1)
        assert parse_number(printed_low).compare(0) == (1 if verdict == "was higher" else -1)

        verdict, printed_p = search_text(rf"Noninferiority.*?was (shown|not shown).*?[pP] = {NUMBER}", text)
        assert (verdict == "shown") == (parse_number(printed_p) < Decimal("0.025"))
        assert parse_number(printed_low).compare(Decimal("-0.05")) == (1 if verdict == "shown" else -1)
