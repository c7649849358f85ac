"""Carries a settlement over to a ranking of whole memories."""

from collections.abc import Sequence

from runtime.revision.statements import Settled
from vault.records import Memory


def rerank(ranked: Sequence[tuple[Memory, float]], settled: Settled) -> list[tuple[Memory, float]]:
    """Puts each revision just above what it displaced, at that score, also if it was not recalled."""
    above: dict[str, list[Memory]] = {}
    for old, new in settled.displaced:
        above.setdefault(old.memory.id, []).append(new.memory)
    result: dict[str, tuple[Memory, float]] = {}

    def place(memory: Memory, score: float) -> None:
        for revision in above.pop(memory.id, []):
            place(revision, score)
        result.setdefault(memory.id, (memory, score))

    for memory, score in ranked:
        place(memory, score)
    return list(result.values())
