"""MCP tools over the content."""

from silab.tools.subject import subject_server

__all__ = ["subject_server"]
