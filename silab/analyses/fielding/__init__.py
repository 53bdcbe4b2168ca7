"""What goes to the field beside the survey: a preregistration with its sample size, and a script."""
