"""Claude through the Messages API."""

from silab.models.anthropic.model import AnthropicModel

__all__ = ["AnthropicModel"]
