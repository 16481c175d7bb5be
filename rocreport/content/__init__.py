"""The values that templates put into words. Every decision and calculation for the report is made here."""
