"""From memories to episodes (`ingest`), and what follows from them for the space (`digest`)."""

from runtime.ingest.digestion import Digestion, digest
from runtime.ingest.digestive_gate import DigestiveGate
from runtime.ingest.pipeline import IngestionPipeline, ingest
from runtime.ingest.signals import ChunkSignal, Ingested, TurnDigest

__all__ = [
    "ChunkSignal",
    "Digestion",
    "DigestiveGate",
    "Ingested",
    "IngestionPipeline",
    "TurnDigest",
    "digest",
    "ingest",
]
