"""Each kind of run plans its trials and summarises their outcomes."""
