"""Effects as a reader gets them: their tables and plots, and which of them may be shared."""
