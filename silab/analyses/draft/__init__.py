"""The design that a model transcribed from a document."""
