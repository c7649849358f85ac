"""Settings of the HTTP server: limits and access."""

from runtime.config.base import Settings


class ServerSettings(Settings):
    """Server"""
