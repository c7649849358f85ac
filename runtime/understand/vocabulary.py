"""What words a space knows."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass

from vault.index.subjects import key_of
from vault.records import Memory
from vault.store import VaultStore
from vault.terms import terms


@dataclass(frozen=True)
class Vocabulary:
    """The words and speakers of the vaults that a turn reads. `is_word` tells real words from slips."""

    vaults: Sequence[VaultStore]
    is_word: Callable[[str], bool]

    @property
    def size(self) -> int:
        """How many memories there are."""
        return sum(map(len, self.vaults))

    def frequency(self, term: str) -> int:
        total = 0
        for vault in self.vaults:  # a turn asks hundreds of times, and a generator takes twice as long
            total += vault.frequency(term)
        return total

    def rarity(self, term: str) -> float:
        return min(vault.rarity(term) for vault in self.vaults)

    def holding(self, term: str, limit: int) -> list[tuple[Memory, int, int]]:
        """Each vault's newest passages with a term."""
        return [passage for vault in self.vaults for passage in vault.holding(term, limit)]

    def speakers(self) -> tuple[str, ...]:
        return tuple(sorted({speaker for vault in self.vaults for speaker in vault.speakers}))

    def has_word(self, word: str) -> bool:
        return all(map(self.frequency, terms(word)))

    def has_subject(self, name: str) -> bool:
        """Whether some passage is titled with this name, or opens with it."""
        return self.has_subject_of(set(terms(name)))

    def has_subject_of(self, name_terms: Set[str]) -> bool:
        return self.frequency(key_of(name_terms)) > 0

    def knows(self, name: str) -> bool:
        """Whether at least half of a name's words occur anywhere."""
        found = terms(name)
        return 2 * sum(self.frequency(term) > 0 for term in found) >= len(found)
