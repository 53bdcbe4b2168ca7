"""The full MCP server."""
