"""What researchers read, edit and bring: protocols, packs, rules, skills, questions, answers and tables."""
