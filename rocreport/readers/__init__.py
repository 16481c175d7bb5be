"""Readers that convert a data file to a Sheet."""
