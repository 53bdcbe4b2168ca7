"""Run language-model subjects through experiments and surveys, and score them against people."""

__version__ = "0.1.0"
