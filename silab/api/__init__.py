"""What the command line, Python, studies and the server all call."""
