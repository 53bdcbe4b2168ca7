"""Claude through the Claude Agent SDK."""

from silab.models.claude_code.model import ClaudeCodeModel

__all__ = ["ClaudeCodeModel"]
