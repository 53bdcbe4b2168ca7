"""What goes to the field beside the survey: a preregistration, a script and mock answers."""
