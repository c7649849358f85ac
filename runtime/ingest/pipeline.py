"""`IngestionPipeline`: chunk, score, prune, embed, observe. Each stage is picked by name in the config."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from runtime.config import RuntimeConfig
from runtime.field import committed_vector
from runtime.ingest.chunkers import CHUNKERS, Ruler
from runtime.ingest.observation import OBSERVATIONS
from runtime.ingest.salience import SALIENCE, prune
from runtime.ingest.signals import ChunkSignal, Ingested, TurnDigest
from runtime.models import Embedder
from runtime.understand.cues import is_correction
from vault.field import Span
from vault.index.subjects import full_title
from vault.records import Episode, Memory, Passage, Vector


@dataclass(frozen=True, slots=True)
class Plan:
    """Where a memory is cut and which chunks get a vector. Without `salience` it yields no digest."""

    memory: Memory
    spans: Sequence[Span]
    survivors: Sequence[int]
    salience: Sequence[float] | None = None

    def texts_to_embed(self) -> Iterator[str]:
        heading = f"{title}: " if (title := full_title(self.memory)) else ""
        return (heading + self.memory.text[slice(*self.spans[index])] for index in self.survivors)


@dataclass(frozen=True, slots=True)
class IngestionPipeline:
    config: RuntimeConfig
    embedder: Embedder

    def whole(self, memory: Memory) -> Plan:
        return Plan(memory, [(0, len(memory.text))], [0])

    def chunked(self, memory: Memory) -> Plan:
        spans = self._cut(memory.text)
        return Plan(memory, spans, range(len(spans)))

    def pruned(self, memory: Memory) -> Plan:
        spans = self._cut(memory.text)
        scores = SALIENCE[self.config.salience]([memory.text[start:end] for start, end in spans])
        survivors = prune(scores, self.config.salience_threshold, self.config.salience_top_k)
        return Plan(memory, spans, sorted(survivors), scores)

    def run(self, plans: Sequence[Plan], field: Vector | None = None) -> list[Ingested]:
        """Embeds the survivors of all plans in one call, so that the encoder can use every core."""
        texts = [text for plan in plans for text in plan.texts_to_embed()]
        if not texts or not self.embedder.dimension:
            return [self._finish(plan, {}, field) for plan in plans]
        rows = iter(self.embedder.embed_passages(texts))
        return [self._finish(plan, {index: next(rows) for index in plan.survivors}, field) for plan in plans]

    def _cut(self, text: str) -> list[Span]:
        size = self.config.chunk_size
        # No token is shorter than a character, so a short text fits without being tokenized.
        starts = [start for start, _ in self.embedder.token_spans(text)] if len(text) > size else []
        ruler = Ruler(text, starts, size, int(size * self.config.chunk_overlap))
        return CHUNKERS[self.config.chunker](ruler) or [(0, len(text))]

    def _finish(self, plan: Plan, vectors: dict[int, Vector], field: Vector | None) -> Ingested:
        passages = tuple(Passage(*span, vectors.get(index)) for index, span in enumerate(plan.spans))
        episode = Episode(plan.memory, passages)
        if plan.salience is None:
            return Ingested(episode)
        drifts, survivors = self._observe(vectors, field), set(plan.survivors)
        signals = []
        for index, (span, salience) in enumerate(zip(plan.spans, plan.salience, strict=True)):
            text, vector, drift = plan.memory.text[slice(*span)], vectors.get(index), drifts.get(index)
            signals.append(
                ChunkSignal(text, span, salience, index in survivors, vector, drift, is_correction(text))
            )
        return Ingested(episode, TurnDigest.of(signals), tuple(signals))

    def _observe(self, vectors: dict[int, Vector], field: Vector | None) -> dict[int, float]:
        """Where no session has a field yet, the message's own opening stands in for it."""
        if not vectors:
            return {}
        rows = list(vectors.values())
        drifts = OBSERVATIONS[self.config.observation](rows[0] if field is None else field, rows)
        return dict(zip(vectors, drifts, strict=True))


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
