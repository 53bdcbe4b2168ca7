"""What a reviewer found in a design."""
