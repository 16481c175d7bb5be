"""Conversion of a Sheet to a Cohort, with the checks on every used column."""
