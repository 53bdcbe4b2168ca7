"""The short answer that a result opens with, and the table for a paper."""
