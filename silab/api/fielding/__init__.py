"""`silab field`: what a researcher takes to the field."""
