"""Which memory has replaced which, where no question is asked: for consolidation, and for a history."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache

from runtime.field.scale import scale_of
from runtime.models import Models
from runtime.models.layout import REPLACED
from runtime.understand.acts import VOICE
from runtime.understand.cues import restatements
from vault.field import Field
from vault.records import Link, Memory
from vault.store import VaultStore
from vault.terms import terms

SURE = 0.8
_CHARACTERS_READ = 240
_LATER_READ = 5
_EARLIER_READ = 2
_RECALLED = 64
_MOST_READ = 100


class Revisions:
    def __init__(self, vault: VaultStore, models: Models) -> None:
        self._vault, self._models = vault, models
        self._replacement = cache(self._read)

    def links(self, memory: Memory) -> Iterator[Link]:
        """To what the memory replaced, and to what replaced it."""
        if not _is_claim(memory) or not self._vault.in_use(memory.id):
            return
        alike = self._alike(memory)
        in_order = sorted([memory, *alike], key=self._time)
        pairs = [pair for pair in restatements(in_order) if memory in pair]
        if not any(old == memory for old, _ in pairs):
            later = [each for each in alike if self._time(each) > self._time(memory)][:_LATER_READ]
            new = self._replacement(memory, tuple(sorted(later, key=self._time)))
            pairs += [(memory, new)] if new else []
        if not any(new == memory for _, new in pairs):
            earlier = [each for each in alike if self._time(each) < self._time(memory)][:_EARLIER_READ]
            pairs += [(each, memory) for each in earlier if self._replacement(each, (memory,))]
        yield from (Link("revises", new.id, old.id) for old, new in pairs)

    def history(self, memory: Memory) -> list[Memory]:
        """What it replaced, itself, and what replaced or retracted it, oldest first. Empty if nothing did."""
        chain = [each for each, _ in self.succession(memory)]
        return chain if len(chain) > 1 else []

    def succession(self, memory: Memory) -> list[tuple[Memory, str | None]]:
        """The memory among those of its history, each with the id of one that replaced or retracted it."""
        chain, successors = [memory], dict[str, str]()
        for number, each in enumerate(chain):
            stored = (link for link in self._vault.links(each.id) if link.kind != "repeats")
            for link in (*stored, *(self.links(each) if number < _MOST_READ else ())):
                if (older := self._vault.get(link.older)) and (newer := self._vault.get(link.newer)):
                    chain += [end for end in (older, newer) if end not in chain]
                    successors.setdefault(older.id, newer.id)
        return [(each, successors.get(each.id)) for each in sorted(chain, key=self._time)]

    def _alike(self, memory: Memory) -> list[Memory]:
        """The nearest by meaning, with the messages beside it, which may only say "make that Friday"."""
        vault, embedder, text = self._vault, self._models.embedder, memory.text[:_CHARACTERS_READ]
        wanted = tuple((term, 1.0) for term in dict.fromkeys(terms(text)))
        field = Field(embedder.embed_query(text), wanted, scale=scale_of(embedder))
        found = [hit.memory for hit in vault.recall(field, _RECALLED) if hit.memory.id != memory.id]
        beside = [*vault.preceding(memory.id, 1), *vault.following(memory.id, 1)]
        return list(filter(_is_claim, dict.fromkeys([*found[:1], *beside, *found])))

    def _read(self, old: Memory, later: Sequence[Memory]) -> Memory | None:
        if self._models.trained is None or not later:
            return None
        lines = [_line(each, old) for each in later]
        marking = self._models.trained.read(REPLACED + _line(old, old), lines)
        sure = marking.grounds > SURE and marking.marks[0].odds > 0
        return later[marking.marks[0].line] if sure else None

    def _time(self, memory: Memory) -> tuple[datetime, int]:
        return memory.at, self._vault.order(memory.id)


def _is_claim(memory: Memory) -> bool:
    return memory.role == "user" and VOICE not in memory.metadata


def _line(memory: Memory, first: Memory) -> str:
    text = " ".join(memory.text[:_CHARACTERS_READ].split())
    return text if memory.speaker == first.speaker else f"{memory.speaker or 'Someone'}: {text}"
