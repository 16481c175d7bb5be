"""Evaluation of a reporting guideline's items from the topics that the document marks."""
