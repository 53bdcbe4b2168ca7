"""Runs that a chat starts: the owner's limits, the cap that they share, and the worker that carries one out."""

WORKER_LOCK_FILE = "worker.lock"
