"""What the lists, the dry run of a delete and an import report."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, Literal, TypeVar

from fieldwalk.values import Citation, Outcome

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: list[T]
    next_cursor: str | None


@dataclass(frozen=True, slots=True)
class TurnSummary:
    """`text` is None once the memory that the turn told has been erased."""

    turn_id: str
    session: str
    at: datetime
    text: str | None
    outcome: Outcome
    surface: str
    erased: bool
    withheld: bool = False
    answer: str | None = None
    citations: tuple[Citation, ...] = ()
    memory_id: str | None = None


@dataclass(frozen=True, slots=True)
class SessionSummary:
    """`title` is an imported chat's own, or else the first words. `at` is when it last spoke."""

    session: str
    title: str | None
    at: datetime


@dataclass(frozen=True, slots=True)
class SpaceSummary:
    name: str
    memories: int
    turns: int


@dataclass(frozen=True, slots=True)
class StoredDocument:
    """`at` is the document's own date, or else that of its last change here."""

    id: str
    name: str
    title: str | None
    url: str | None
    at: datetime
    passages: int


@dataclass(frozen=True, slots=True)
class Loss:
    """A turn that would lose its reply, with its question; or a remembered LLM reply, with its text."""

    kind: Literal["reply", "derived"]
    space: str
    id: str
    session: str | None
    text: str | None


@dataclass(frozen=True, slots=True)
class ErasurePreview:
    """The counts cover every space. `items` are the first hundred losses that the viewer may see."""

    memories: int
    versions: int
    derived: int
    turns: int
    replies: int
    traces: int
    sessions: int
    items: list[Loss]


@dataclass(frozen=True, slots=True)
class ImportReport:
    """Counts of messages and passages. `files` has them for each file, with its `name` and `notes`."""

    added: int
    unchanged: int
    removed: int
    files: list[dict[str, Any]]
