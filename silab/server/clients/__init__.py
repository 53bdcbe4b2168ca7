"""The chat clients on this machine: where their configs are, silab's entry in them, and whether it works."""
