"""Settings of the log and of the spaces kept in memory."""

from runtime.config.base import Settings


class StorageSettings(Settings):
    """Storage"""
