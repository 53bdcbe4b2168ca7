"""One file a provider, behind one interface."""
