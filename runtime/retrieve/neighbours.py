"""The messages beside a hit that it leans on, or that lean on it."""

from collections.abc import Iterator
from datetime import timedelta

from runtime.revision.cues import is_correction
from runtime.understand.reference import leans_back
from vault.records import Memory
from vault.store import VaultStore

_CLIPPED = 80
_OPENING = 200
_SAME_SITTING = timedelta(minutes=10)


def neighbours_of(memory: Memory, vault: VaultStore) -> Iterator[Memory]:
    """ "He repairs clocks" needs the line before it, and "make that Friday" changes the line before it."""
    if memory.role == "user" and not memory.title:
        if (before := _beside(memory, vault, -1)) and _leans_on(memory, before):
            yield before
        if (after := _beside(memory, vault, 1)) and _leans_on(after, memory):
            yield after


def _leans_on(memory: Memory, before: Memory) -> bool:
    opening, clipped = memory.text[:_OPENING], len(memory.text) < _CLIPPED
    if memory.role != "user" or before.role not in ("user", "assistant"):
        return False
    if (before.speaker, before.role) != (memory.speaker, memory.role) and before.text.rstrip().endswith("?"):
        return clipped or before.role == "user"
    return before.role == "user" and (leans_back(opening) or (clipped and is_correction(opening)))


def _beside(memory: Memory, vault: VaultStore, step: int) -> Memory | None:
    """In its session; or, since many callers send none, by the same speaker at about the same time."""
    look = vault.following if step > 0 else vault.preceding
    found = look(memory.id, 1) or [
        each
        for each in look(memory.id, 1, any_session=True)
        if each.speaker == memory.speaker and abs(each.at - memory.at) < _SAME_SITTING
    ]
    return found[0] if found else None
