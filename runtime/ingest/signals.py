"""What the pipeline makes of a message: a signal for each chunk, and one digest for the whole."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from vault.records import Episode, Vector


@dataclass(frozen=True, slots=True, eq=False)
class ChunkSignal:
    """One chunk. A culled one has neither vector nor drift, and is found by keyword."""

    text: str
    span: tuple[int, int]
    salience: float
    survived: bool
    vector: Vector | None
    drift: float | None
    is_correction: bool


@dataclass(frozen=True, slots=True)
class TurnDigest:
    """A message in a few numbers. Drift is over the survivors, the rest over all chunks.

    `correction_fraction` is the share of chunks with a correction marker, and `novelty_spread` the standard
    deviation of salience. `critic_prob_max` is the highest estimate that a chunk revises something stored.
    It needs the vault, so it is 0 until `digest` fills it in.
    """

    chunks: int
    survivors: int
    drift_max: float
    drift_mean: float
    drift_p90: float
    correction_fraction: float
    novelty_spread: float
    critic_prob_max: float = 0.0

    @classmethod
    def of(cls, signals: Sequence[ChunkSignal]) -> Self:
        count = len(signals)
        drifts = sorted(signal.drift for signal in signals if signal.drift is not None) or [0.0]
        mean_salience = sum(signal.salience for signal in signals) / count
        return cls(
            chunks=count,
            survivors=sum(signal.survived for signal in signals),
            drift_max=drifts[-1],
            drift_mean=sum(drifts) / len(drifts),
            drift_p90=drifts[math.ceil(0.9 * len(drifts)) - 1],
            correction_fraction=sum(signal.is_correction for signal in signals) / count,
            novelty_spread=math.sqrt(sum((s.salience - mean_salience) ** 2 for s in signals) / count),
        )


@dataclass(frozen=True, slots=True, eq=False)
class Ingested:
    """A memory ready for the log. Only a message that went through the pipeline has a digest and signals."""

    episode: Episode
    digest: TurnDigest | None = None
    signals: tuple[ChunkSignal, ...] = ()
