"""Serialization of the document as HTML, PDF and Word, and the other files of a submission."""
