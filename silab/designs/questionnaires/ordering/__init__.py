"""Whether a question's labels are a scale. What the lexicon does not show to be in order gets no number."""
