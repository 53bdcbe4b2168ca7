"""Summaries as tables, figures and pages."""
