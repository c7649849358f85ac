"""The values that a space holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime, timedelta, timezone
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    """A span of a memory's text, indexed as one row. Without a vector it is found by keyword only."""

    start: int
    end: int
    vector: Vector | None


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

    @classmethod
    def of(cls, memory: Memory, replaced_at: datetime | None = None) -> Self:
        return cls(
            **{each.name: getattr(memory, each.name) for each in fields(Memory)}, replaced_at=replaced_at
        )


@dataclass(frozen=True, slots=True, eq=False)
class Episode:
    """A memory with the passages under which it is indexed: what the log stores and the vault takes."""

    memory: Memory
    passages: tuple[Passage, ...]


@dataclass(frozen=True, slots=True)
class Link:
    """What consolidation found: the memory `newer` revises a claim of `older`, or repeats it."""

    kind: Literal["revises", "repeats"]
    newer: str
    older: str
