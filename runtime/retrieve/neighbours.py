"""The memories that go with a hit: those beside it that it leans on, and those that share a rare word."""

import math
from collections.abc import Container, Iterator, Sequence
from datetime import timedelta

from runtime.retrieve.searcher import Searcher
from runtime.retrieve.statements import term_set
from runtime.understand.cues import is_correction
from runtime.understand.reference import leans_back
from vault.field import Hit
from vault.records import Memory
from vault.store import VaultStore

_CLIPPED = 80
_OPENING = 200
_SAME_SITTING = timedelta(minutes=10)
_WITH_LINKS = 3
_RARE = 8
_FADING = 3.0


def linked_to(
    ranked: Sequence[tuple[Hit, float]], asked: Container[str], searcher: Searcher
) -> dict[str, float]:
    """From 0 to 1 by memory id. "Rohit reviews my code" brings "Rohit has left", whatever was asked."""
    links: dict[str, float] = {}
    for hit, score in ranked[:_WITH_LINKS]:
        vault, weight = searcher.vault_of(hit.memory), math.exp((score - ranked[0][1]) / _FADING)
        for term in term_set(hit.memory.text[slice(*hit.spans[0])]):
            if term not in asked and 1 < vault.frequency(term) <= _RARE:
                strength = weight * vault.rarity(term)
                for other in {memory.id for memory, _, _ in vault.holding(term, _RARE)} - {hit.memory.id}:
                    links[other] = max(links.get(other, 0.0), strength)
    return links


def neighbours_of(memory: Memory, vault: VaultStore) -> Iterator[Memory]:
    """ "He repairs clocks" needs the line before it, and "make that Friday" changes the line before it."""
    if memory.role == "user" and not memory.title:
        if (before := _beside(memory, vault, -1)) and _leans_on(memory, before):
            yield before
        if (after := _beside(memory, vault, 1)) and _leans_on(after, memory):
            yield after


def follows_reply(memory: Memory, vault: VaultStore) -> bool:
    """Whether a user said it right after an assistant had spoken."""
    return memory.role == "user" and any(each.role == "assistant" for each in vault.preceding(memory.id, 1))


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
