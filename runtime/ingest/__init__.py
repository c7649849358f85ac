"""From memories to episodes (`ingest`), and what follows from them for the space (`digest`)."""

from collections.abc import Sequence

from runtime.config import RuntimeConfig
from runtime.field import committed_vector
from runtime.ingest.digestion import Digestion, digest
from runtime.ingest.digestive_gate import DigestiveGate
from runtime.ingest.pipeline import IngestionPipeline, Plan
from runtime.ingest.signals import ChunkSignal, Ingested, TurnDigest
from runtime.models import Embedder
from vault.records import Memory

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


def ingest(
    memories: Sequence[Memory], config: RuntimeConfig, embedder: Embedder, dialogue: bytes | None = None
) -> list[Ingested]:
    """`dialogue` is the saved state of the session that drift is measured against."""
    pipeline = IngestionPipeline(config, embedder)

    def plan(memory: Memory) -> Plan:
        if memory.role in ("document", "fact"):
            return pipeline.chunked(memory)
        return pipeline.pruned(memory) if config.use_ingestion_pipeline else pipeline.whole(memory)

    return pipeline.run([plan(memory) for memory in memories], committed_vector(dialogue, embedder.dimension))
