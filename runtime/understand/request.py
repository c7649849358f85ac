"""A turn as the caller sent it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from fieldwalk.values import Filter


@dataclass(frozen=True, slots=True)
class TurnRequest:
    """One chat turn as the caller sent it.

    `history` holds the caller's own chat messages (system prompt, earlier turns, tool results) for an
    LLM's prompt. They are never evidence. `ask` takes the whole text as a question, and stores nothing.
    """

    text: str
    space: str = "default"
    session: str | None = None
    speaker: str | None = None
    at: datetime | None = None
    remember: bool = True
    also_read: tuple[str, ...] = ()
    idempotency_key: str | None = None
    history: tuple[Mapping[str, Any], ...] = ()
    ask: bool = False
    filter: Filter | None = None
