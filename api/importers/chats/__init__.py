"""Chat histories."""

from api.importers.chats.shapes import are_chats, read_chats, within_limit

__all__ = ["are_chats", "read_chats", "within_limit"]
