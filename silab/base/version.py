"""Apart from `silab/__init__.py`, which imports the upper layers, so that any layer can read it."""

__version__ = "0.3.0"
