"""What a reader makes of a file, and how it says that it cannot."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from fieldwalk.values import Message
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


@contextmanager
def inside(place: str) -> Iterator[None]:
    """Errors of the block name this place too."""
    try:
        yield
    except BrokenFileError as error:
        raise error.within(place.encode(errors="replace").decode()) from error


@dataclass(frozen=True, slots=True)
class Entry:
    """A message, with the values by which a later import recognises it.

    `first_identity` is how release 0.1 knew the same passage, so that a store of that time keeps it.
    """

    message: Message
    identity: tuple[str | None, ...]
    first_identity: tuple[str | None, ...] | None = None


@dataclass(frozen=True, slots=True)
class Export:
    """The lines that `fieldwalk export` wrote, and the ids of the memories among them."""

    lines: Sequence[str]
    memory_ids: Sequence[str]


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
        return len(self.export.memory_ids) if self.export else len(self.entries)

    def keys(self, *, first: bool = False) -> list[str]:
        """One key per entry. Equal entries are numbered, so that a thing said twice is stored twice."""
        seen: Counter[tuple[str | None, ...]] = Counter()
        keys = []
        for entry in self.entries:
            identity = (first and entry.first_identity) or entry.identity
            seen[identity] += 1
            keys.append(fingerprint([*identity, str(seen[identity])]))
        return keys


def fingerprint(values: Iterable[str | None]) -> str:
    return hashlib.sha256(json.dumps(list(values)).encode()).hexdigest()
