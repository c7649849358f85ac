"""The vaults that a turn reads, as one."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from runtime.understand.vocabulary import Vocabulary
from vault.field import Field, Hit
from vault.records import Memory
from vault.store import Searches, VaultStore


class Hits(list[Hit]):
    """A recall's best hits, which remember what they were made for.

    `found` has (space, memory id) of all that any vault returned, be it among the best or not.
    """

    def __init__(self, hits: Sequence[Hit], top_k: int, field: Field, state: object) -> None:
        super().__init__(sorted(hits, key=lambda hit: -hit.score)[:top_k])
        self.found = frozenset((hit.space, hit.memory.id) for hit in hits)
        self.field = field
        self.state = state


class Searcher:
    """Merges the recalls of several vaults, each inside `timed()`. The turn's own space comes first."""

    def __init__(
        self, vocabulary: Vocabulary, top_k: int, timed: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self.vocabulary = vocabulary
        self.vaults = vocabulary.vaults
        self._top_k = top_k
        self._timed = timed
        self._searches: Searches = {}

    def recall(self, field: Field) -> Hits:
        return self.recall_batch([field])[0]

    def recall_batch(self, fields: Sequence[Field]) -> list[Hits]:
        with self._timed():
            found = [vault.recall_batch(fields, self._top_k, self._searches) for vault in self.vaults]
        return [
            Hits([hit for hits in each for hit in hits], self._top_k, field, self._state())
            for field, *each in zip(fields, *found, strict=True)
        ]

    def recall_wide(self, field: Field, count: int) -> list[Hit]:
        """Hits to fill a briefing with. They are no step of the walk, and are not counted as one."""
        with self._timed():
            found = [vault.recall_batch([field], count, self._searches) for vault in self.vaults]
        return [hit for (hits,) in found for hit in hits]

    def unranked(self, memory: Memory) -> Hit:
        """A memory that was reached without a recall, as a hit."""
        vault = self.vault_of(memory)
        return Hit(vault.space, memory, ((0, len(memory.text)),), 0.0, 0.0, vault.order(memory.id))

    def would_recall(self, hits: Sequence[Hit] | None, field: Field) -> bool:
        """Whether these are the hits of this very field on the vaults as they now stand."""
        return isinstance(hits, Hits) and hits.field is field and hits.state == self._state()

    def vault_of(self, memory: Memory) -> VaultStore:
        *others, last = self.vaults
        return next((vault for vault in others if vault.get(memory.id)), last) if others else last

    def _state(self) -> object:
        return self._top_k, [(vault, vault.version) for vault in self.vaults]
