"""Changes that are plain without the reader. A wrong mark is worse than none, so there are few."""

from collections.abc import Sequence

from runtime.retrieve.searcher import Searcher
from runtime.understand.cues import restatements
from vault.field import Hit
from vault.records import Memory


def plain_changes(hits: Sequence[Hit], searcher: Searcher) -> list[tuple[Memory, Memory]]:
    """Each hit that was changed with the memory that changed it, the oldest first."""
    memories = sorted(hits, key=lambda hit: (hit.memory.at, hit.order))
    pairs = restatements([hit.memory for hit in memories])
    for memory in (hit.memory for hit in memories):
        vault = searcher.vault_of(memory)
        links = (
            link for link in vault.links(memory.id) if link.kind == "revises" and link.older == memory.id
        )
        pairs += [(memory, new) for link in links if (new := vault.get(link.newer)) and vault.in_use(new.id)]
    return sorted(pairs, key=lambda pair: pair[0].at)
