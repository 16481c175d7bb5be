"""The steps from a raw export to the table that is analyzed."""
