"""What levels mean beyond their names: a factor's amounts, and the profiles that a conjoint can show."""
