"""MCP at `/mcp`."""

from api.mcp.endpoint import router

__all__ = ["router"]
