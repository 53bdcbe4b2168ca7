"""Reading a file of real people's answers to a design."""
