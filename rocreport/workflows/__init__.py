"""The sequences from a config to output files."""
