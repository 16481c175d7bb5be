"""Garbage collector settings for the processes that rocreport owns. The API leaves its caller's settings alone."""

import gc


def raise_gc_threshold() -> None:
    """Imports and PDF layout create many long-lived objects, which the default thresholds would scan repeatedly."""
    gc.set_threshold(400_000, 2, 2)
