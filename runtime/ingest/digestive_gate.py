"""`DigestiveGate`: which messages deserve a closer look, and when enough has built up to consolidate."""

from dataclasses import dataclass

from runtime.ingest.signals import TurnDigest

_CLOSER_LOOK = 0.25
_DRIFT_WEIGHT = 0.1
_NOVELTY_WEIGHT = 0.05


@dataclass(frozen=True, slots=True)
class DigestiveVerdict:
    """`pressure` includes this message; when `consolidate` is set the gate has started again from 0."""

    closer_look: bool
    pressure: float
    consolidate: bool


class DigestiveGate:
    """Adds up pressure, message by message. It never decides what is stored."""

    def __init__(self, threshold: float, pressure: float = 0.0) -> None:
        self.threshold = threshold
        self.pressure = pressure

    def ingest(
        self, drift: float, correction_signal: float, novelty: float, critic_correction_prob: float
    ) -> DigestiveVerdict:
        """Signs of revision mark a message. Drift and novelty only bring the next consolidation nearer."""
        suspicion = 1 - (1 - correction_signal) * (1 - critic_correction_prob)
        pressure = self.pressure + suspicion + _DRIFT_WEIGHT * drift + _NOVELTY_WEIGHT * novelty
        consolidate = 0 < self.threshold <= pressure
        self.pressure = 0.0 if consolidate else min(pressure, self.threshold)
        return DigestiveVerdict(suspicion >= _CLOSER_LOOK, pressure, consolidate)

    def ingest_digest(self, digest: TurnDigest) -> DigestiveVerdict:
        return self.ingest(
            drift=digest.drift_max,
            correction_signal=digest.correction_fraction,
            novelty=digest.survivors / digest.chunks + digest.novelty_spread,
            critic_correction_prob=digest.critic_prob_max,
        )
