"""The three-axis rule. Standard library only."""
