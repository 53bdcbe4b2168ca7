"""What a reader of the page can explore: each outcome, the size of a study, and what each version said."""
