"""The table of a paper, for Word, LaTeX or a spreadsheet."""
