"""Building of many studies in one run."""
