"""What a reader makes of a file, and how it says that it cannot."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from runtime.messages import Message
from vault.errors import InvalidInputError


class BrokenFileError(InvalidInputError):
    """A file cannot be read. The message names the place and the cause."""

    code = "broken_file"

    def __init__(self, cause: str, place: str | None = None) -> None:
        super().__init__(f"{place}: {cause}" if place else cause, param="file")
        self.cause = cause
        self.place = place

    def within(self, outer: str) -> "BrokenFileError":
        """The same error, as seen from the file or record around its place."""
        return type(self)(self.cause, f"{outer}, {self.place}" if self.place else outer)


class UnsupportedFileError(BrokenFileError):
    """A sound file with nothing to import. Inside a folder or a zip it is passed over."""

    code = "unsupported_file"


@dataclass(frozen=True, slots=True)
class Entry:
    """A message, with the values by which a later import recognises it."""

    message: Message
    identity: tuple[str | None, ...]


@dataclass(frozen=True, slots=True)
class Export:
    """The lines that `fieldwalk export` wrote, and how many of them are memories."""

    lines: Sequence[str]
    memories: int


@dataclass(frozen=True, slots=True)
class Parcel:
    """The content of one file.

    A document replaces its earlier version, while chats only add. `member` is its path inside a zip.
    """

    name: str
    entries: Sequence[Entry] = ()
    is_document: bool = False
    export: Export | None = None
    member: str = ""
    notes: Sequence[str] = ()

    @property
    def messages(self) -> list[Message]:
        return [entry.message for entry in self.entries]

    @property
    def size(self) -> int:
        return self.export.memories if self.export else len(self.entries)

    def keys(self) -> list[str]:
        """One key per entry. Equal entries are numbered, so that a thing said twice is stored twice."""
        seen: Counter[tuple[str | None, ...]] = Counter()
        keys = []
        for entry in self.entries:
            seen[entry.identity] += 1
            keys.append(fingerprint([*entry.identity, str(seen[entry.identity])]))
        return keys


def fingerprint(values: Iterable[str | None]) -> str:
    return hashlib.sha256(json.dumps(list(values)).encode()).hexdigest()
