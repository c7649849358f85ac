"""The console: static files that call the same API as any other client."""

from api.console.routes import router

__all__ = ["router"]
