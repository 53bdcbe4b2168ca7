"""Writing a design as a Qualtrics .qsf."""
