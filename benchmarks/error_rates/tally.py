"""Counts of the outcomes of each interval and test over the simulated studies of one design."""

import math
from collections import Counter, defaultdict

ALPHA = 0.05
COVERAGE, TWO_SIDED, ONE_SIDED = "coverage", "two-sided", "one-sided"
TOLERANCE = 1e-9  # for a true value of 0 or 1, which numerical integration misses by rounding error


class Tally:
    """`counts` maps a quantity's category and name to its counters. Tallies of separate studies can be merged."""

    def __init__(self):
        self.counts = defaultdict(Counter)

    def merge(self, other):
        for key, counts in other.counts.items():
            self.counts[key].update(counts)

    def add_interval(self, name, interval, true_value, is_ratio=False):
        """`interval` has `low` and `high`, or is None. The width of a ratio r is measured on the scale r / (1 + r)."""
        counts = self.counts[COVERAGE, name]
        counts["studies"] += 1
        if interval is None or interval.low is None or interval.high is None or math.isnan(true_value):
            return
        low, high = interval.low, interval.high
        counts["estimable"] += 1
        counts["errors"] += not low - TOLERANCE <= true_value <= high + TOLERANCE
        counts["width"] += 1 / (1 + low) - 1 / (1 + high) if is_ratio else high - low

    def add_decision(self, name, is_rejected, *, is_null, category=TWO_SIDED):
        """`is_rejected` is None if the test is not estimable, which counts against power but not as an error."""
        counts = self.counts[category, name]
        if is_null:
            counts["studies"] += 1
            counts["estimable"] += is_rejected is not None
            counts["errors"] += bool(is_rejected)
        else:
            counts["alternative_studies"] += 1
            counts["detections"] += bool(is_rejected)

    def add_test(self, name, p, *, is_null, interval=None, null_value=0, category=TWO_SIDED):
        """Count the decision of `p`, and whether `interval` gives another. A one-sided test is of the upper tail."""
        is_rejected = None if p is None else p < (ALPHA if category == TWO_SIDED else ALPHA / 2)
        self.add_decision(name, is_rejected, is_null=is_null, category=category)
        if interval is not None:
            is_above = interval.low is not None and interval.low > null_value
            is_below = category == TWO_SIDED and interval.high is not None and interval.high < null_value
            self.counts[category, name]["disagreements"] += bool(is_rejected) != bool(is_above or is_below)

    def add_contrast(self, name, contrast, true_difference):
        """Count the test of `contrast` and, unless `true_difference` is 0, the coverage of its interval."""
        p, interval = (contrast.p, contrast.difference) if contrast else (None, None)
        self.add_test(name, p, is_null=true_difference == 0, interval=interval)
        if true_difference:
            self.add_interval(f"{name}, difference", interval, true_difference)

    def compute_rates(self):
        """Return a JSON record for each quantity. `error_rate` and `width` are conditional on being estimable."""

        def divide(numerator, denominator):
            return numerator / denominator if denominator else None

        return [
            {
                "category": category,
                "quantity": name,
                "studies": counts["studies"],
                "estimable": counts["estimable"],
                "errors": counts["errors"],
                "error_rate": divide(counts["errors"], counts["estimable"]),
                "width": divide(counts["width"], counts["estimable"]) if category == COVERAGE else None,
                "power": divide(counts["detections"], counts["alternative_studies"]),
                "disagreements": counts.get("disagreements"),
            }
            for (category, name), counts in self.counts.items()
        ]
