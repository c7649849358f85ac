"""A quick estimate that a chunk revises or restates something stored. It reads a fixed number of passages."""

from collections.abc import Sequence

from runtime.ingest.signals import ChunkSignal
from runtime.understand.cues import speaks_of_change
from vault.store import VaultStore
from vault.terms import terms

_CHUNKS_READ = 8
_PASSAGES_READ = 2
_CHARACTERS_READ = 1000


def critic_prob_max(signals: Sequence[ChunkSignal], vault: VaultStore) -> float:
    if not len(vault):
        return 0.0
    likeliest = sorted(signals, key=lambda signal: (not signal.is_correction, -signal.salience))
    return max(_estimate(signal, vault) for signal in likeliest[:_CHUNKS_READ])


def _estimate(signal: ChunkSignal, vault: VaultStore) -> float:
    """Half comes from words of change, half from the terms shared with a recent passage."""
    own = set(terms(signal.text[:_CHARACTERS_READ]))
    rarest = rarest_known(own, vault)
    passages = vault.holding(rarest, _PASSAGES_READ) if rarest else []
    shared = max(
        (
            len(own.intersection(terms(m.text[start : min(end, start + _CHARACTERS_READ)])))
            for m, start, end in passages
        ),
        default=0,
    )
    return ((signal.is_correction or speaks_of_change(signal.text)) + shared / max(len(own), 1)) / 2


def rarest_known(own: set[str], vault: VaultStore) -> str | None:
    known = [(count, term) for term in own if (count := vault.frequency(term))]
    return min(known)[1] if known else None
