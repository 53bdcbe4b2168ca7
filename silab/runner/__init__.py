"""The tool loop, scheduling and the budget."""
