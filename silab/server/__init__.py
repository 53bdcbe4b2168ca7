"""The full MCP server: tools, prompts, resources and transports."""

from silab.server.build import build_server

__all__ = ["build_server"]
