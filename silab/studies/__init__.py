"""Hypotheses x conditions x scenarios x seeds, expanded into ordinary runs."""
