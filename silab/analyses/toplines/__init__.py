"""What was answered: the effects and means of a design, each question's toplines, and reasons to distrust them."""
