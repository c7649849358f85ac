"""What callers hand to the runtime and what they get back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

Outcome = Literal["answered", "refused", "noted", "ungrounded"]


@dataclass(frozen=True, slots=True)
class Message:
    """Something to remember. Without `at` it is dated on arrival."""

    text: str
    ref: str | None = None
    speaker: str | None = None
    role: str = "user"
    session: str | None = None
    at: datetime | None = None
    title: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)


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


@dataclass(frozen=True, slots=True)
class Citation:
    """A source of a reply. `quote` is a verbatim part of the memory. `day` is its speaker's date."""

    memory_id: str
    ref: str | None
    quote: str
    speaker: str | None
    at: datetime
    space: str
    day: date | None = None


@dataclass(frozen=True, slots=True)
class GateVerdict:
    """Whether the gate found grounds. `reason` also names why a walk that passed the gate refused."""

    fired: bool
    reason: str | None
    score: float


@dataclass(frozen=True, slots=True)
class ReservedPosition:
    """Text that must reach the reply byte for byte."""

    text: str
    source: Literal["knowledge_store", "hippocampus"]


@dataclass(frozen=True, slots=True)
class TurnResult:
    """The reply to a turn. `prompt` is what an LLM realizer is to be sent, if there is one to call."""

    turn_id: str
    session: str
    outcome: Outcome
    surface: str
    answer: str | None
    citations: tuple[Citation, ...]
    gate: GateVerdict
    trace_hash: str
    recall_calls: int
    memory_id: str | None = None
    reserved_position: ReservedPosition | None = None
    prompt: tuple[Mapping[str, Any], ...] | None = None
    timings_ms: Mapping[str, float] = field(default_factory=dict, compare=False)


@dataclass(frozen=True, slots=True)
class Recalled:
    """One result of `ChatRuntime.recall`."""

    memory_id: str
    ref: str | None
    text: str
    score: float
    speaker: str | None
    at: datetime
    role: str = "user"
    session: str | None = None
    title: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)
    space: str = "default"


@dataclass(frozen=True, slots=True)
class ContextItem:
    """A verbatim part of a memory. `superseded` is a hint that something later changed what it says."""

    memory_id: str
    ref: str | None
    space: str
    quote: str
    speaker: str | None
    role: str
    at: datetime
    superseded: bool


@dataclass(frozen=True, slots=True)
class Context:
    """A briefing. `text` is ready for a prompt and holds every item's quote, oldest first."""

    text: str
    tokens: int
    items: tuple[ContextItem, ...]
