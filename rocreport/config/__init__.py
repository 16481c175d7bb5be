"""Loading and validation of the keys that every study has. This package imports no numpy."""
