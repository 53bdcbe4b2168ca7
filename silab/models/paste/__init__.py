"""A model that a person reaches by hand: silab writes the prompt, and reads the reply that they save."""
