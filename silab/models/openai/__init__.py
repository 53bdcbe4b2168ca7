"""Chat completions, from OpenAI and from servers that speak its API."""

from silab.models.openai.model import OpenAIModel

__all__ = ["OpenAIModel"]
