"""What a flow leaves to chance, and which questions each of its draws can reach."""
