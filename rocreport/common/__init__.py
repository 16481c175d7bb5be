"""Utilities with no knowledge of studies or statistics."""
