"""Ways in: HTTP, the OpenAI protocol, MCP, the CLI, the console and file importers."""
