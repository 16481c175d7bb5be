"""Markdown tables of the saved rates."""

from collections import defaultdict
from statistics import fmean

from scipy.stats import binom

from benchmarks.error_rates.designs import KINDS
from benchmarks.error_rates.tally import COVERAGE, ONE_SIDED, TWO_SIDED

MAX_ERROR_RATES = {COVERAGE: 0.07, TWO_SIDED: 0.065, ONE_SIDED: 0.035}
SIMULATION_ALPHA = 0.025
CAPTIONS = {
    COVERAGE: "Coverage of 95% intervals: lowest / mean (mean width).",
    TWO_SIDED: "Type I error of two-sided tests at 5%: highest / mean (mean power).",
    ONE_SIDED: "Type I error of one-sided tests at 2.5%: highest / mean (mean power).",
}


def misses_aim(rates):
    """Return whether the pooled errors of `rates` exceed the aim, by an exact one-sided binomial test."""
    error_count, study_count = (sum(rate[key] for rate in rates) for key in ("errors", "estimable"))
    return binom.sf(error_count - 1, study_count, MAX_ERROR_RATES[rates[0]["category"]]) < SIMULATION_ALPHA


def format_rate(category, error_rate, is_marked=False):
    text = f"{100 * (1 - error_rate if category == COVERAGE else error_rate):.1f}"
    return f"**{text}**" if is_marked else text


def format_cell(rates):
    """`rates` are those of one quantity in the designs of one kind."""
    if not rates:
        return ""
    estimable_rates = [rate for rate in rates if rate["estimable"]]
    if not estimable_rates:
        return "NE"
    category, error_rates = rates[0]["category"], [rate["error_rate"] for rate in estimable_rates]
    worst = format_rate(category, max(error_rates), any(misses_aim([rate]) for rate in estimable_rates))
    text = f"{worst} / {format_rate(category, fmean(error_rates), misses_aim(rates))}"
    if category == COVERAGE:
        text += f" ({fmean(rate['width'] for rate in estimable_rates):.2f})".replace("(0.", "(.")
    elif powers := [rate["power"] for rate in rates if rate["power"] is not None]:
        text += f" ({100 * fmean(powers):.0f})"
    if percentage := round(100 * fmean(1 - rate["estimable"] / rate["studies"] for rate in rates)):
        text += f", NE {percentage}"
    return text


def format_table(headings, rows):
    lines = [f"| {' | '.join(row)} |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def format_category(category, results):
    rates_by_quantity = defaultdict(list)
    for result in results.values():
        for rate in result["rates"]:
            if rate["category"] == category:
                rates_by_quantity[rate["quantity"]].append(rate | {"kind": result["kind"]})
    kinds = [kind for kind in KINDS if any(result["kind"] == kind for result in results.values())]
    rows = []
    for quantity, rates in rates_by_quantity.items():
        row = [quantity, *(format_cell([rate for rate in rates if rate["kind"] == kind]) for kind in kinds)]
        if category != COVERAGE:
            counts = [rate["disagreements"] for rate in rates if rate["disagreements"] is not None]
            row.append(f"{sum(counts):,}" if counts else "")
        rows.append(row)
    headings = ["Interval", *kinds] if category == COVERAGE else ["Test", *kinds, "Disagreements"]
    return [CAPTIONS[category], format_table(headings, rows)] if rows else []


def format_misses(results):
    rows = [
        [rate["quantity"], f"`{name}`", format_rate(rate["category"], rate["error_rate"])]
        for name, result in results.items()
        for rate in result["rates"]
        if misses_aim([rate])
    ]
    if not rows:
        return ["No design misses an aim by more than simulation error."]
    caption = "Designs that miss an aim by more than simulation error:"
    return [caption, format_table(["Interval or test", "Design", "Coverage or error"], sorted(rows))]


def format_report(results):
    """`results` maps each design's name to its record in the JSON file."""

    def format_range(key):
        values = [result[key] for result in results.values()]
        return f"{min(values):,}" if min(values) == max(values) else f"{min(values):,} to {max(values):,}"

    standard_error = (0.05 * 0.95 / min(result["studies"] for result in results.values())) ** 0.5
    blocks = [
        f"Designs: {len(results)}. Simulated studies in each: {format_range('studies')} "
        f"(simulation *SE* up to {standard_error:.1%} at a rate of 5%). Replicates: {format_range('replicates')}."
    ]
    for category in CAPTIONS:
        blocks += format_category(category, results)
    return "\n\n".join(blocks + format_misses(results))
