"""The tools for a researcher's own study, from its draft to its people's answers. None needs a key."""
