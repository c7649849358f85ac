"""What callers hand in and get back. The clients and the embedded runtime use these same classes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import date, datetime, timedelta, timezone
from typing import Any, Literal, Self, TypedDict

Outcome = Literal["answered", "refused", "noted", "ungrounded"]


class Filter(TypedDict, total=False):
    """Every part given must hold. A list stands for any of its values. `until` is excluded."""

    metadata: Mapping[str, Any] | None
    role: str | Sequence[str] | None
    speaker: str | Sequence[str] | None
    session: str | Sequence[str] | None
    ref: str | Sequence[str] | None
    since: date | str | None
    until: date | str | None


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
class Memory:
    """Text as it was said.

    `role` is "user", "assistant", "system", "tool", "document" (imported text) or "fact" (an entry of
    the knowledge store). `at` is in UTC, and the speaker's clock was `offset` seconds ahead of that.
    """

    id: str
    text: str
    at: datetime
    speaker: str | None = None
    role: str = "user"
    session: str | None = None
    ref: str | None = None
    title: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)
    offset: int = 0

    @property
    def local(self) -> datetime:
        """`at` on the speaker's own clock and calendar."""
        return self.at.astimezone(timezone(timedelta(seconds=self.offset))) if self.offset else self.at


@dataclass(frozen=True, slots=True)
class Version(Memory):
    """A memory in a history. `replaced_at` is when an update took its place, or None if it still stands."""

    replaced_at: datetime | None = None
    superseded_by: str | None = None
    """The id of a later memory that changed or took back something that it says."""

    @classmethod
    def of(cls, memory: Memory, replaced_at: datetime | None = None) -> Self:
        return cls(
            **{each.name: getattr(memory, each.name) for each in fields(Memory)}, replaced_at=replaced_at
        )


@dataclass(frozen=True, slots=True)
class StoredFact:
    """`memory_id` is the id under which citations name it."""

    key: str
    value: str
    metadata: Mapping[str, Any] = field(hash=False)
    memory_id: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Citation:
    """A source of a reply. `quote` is a verbatim part of the memory. `day` is its speaker's date.

    `title` is its document's, `section` the headings above it there, and `url` the link to them.
    """

    memory_id: str
    ref: str | None
    quote: str
    speaker: str | None
    at: datetime
    space: str
    day: date | None = None
    title: str | None = None
    section: str | None = None
    url: str | None = None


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
    """The reply to a turn.

    `prompt` is what an LLM realizer is to be sent, if there is one to call. `briefing` holds the quotes in it
    that the LLM's reply may cite.
    """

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
    realizer: Literal["extractive", "llm", "fallback"] = "extractive"
    llm_error: str | None = None
    briefing: tuple[Citation, ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Recalled:
    """One hit of a recall."""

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
    title: str | None = None
    section: str | None = None
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Context:
    """A briefing. `text` is ready for a prompt and holds every item's quote, oldest first."""

    text: str
    tokens: int
    items: tuple[ContextItem, ...]
