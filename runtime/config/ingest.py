"""Settings of the ingestion pipeline and the digestive gate."""

from typing import Literal

from pydantic import Field

from runtime.config.base import Settings


class IngestSettings(Settings):
    """Ingestion"""

    use_ingestion_pipeline: bool = False
    """Chunk long messages and embed only the salient chunks. Off: one trace per message."""

    chunker: Literal["fixed-window", "sentence", "paragraph", "recursive"] = "recursive"
    """`recursive`, `fixed-window`, `sentence` or `paragraph`. Imported documents and facts are cut this way
    under every flag, and never culled."""

    chunk_size: int = Field(default=192, ge=2, le=8192)
    """The most tokens in a chunk: the embedder's own, or words where it has none."""

    chunk_overlap: float = Field(default=0.125, ge=0, le=0.5)
    """The share of a `fixed-window` chunk that the next one repeats."""

    salience: Literal["pass-through", "correction-marker", "lexical-novelty", "centroid-cosine"] = (
        "lexical-novelty"
    )
    """`lexical-novelty`, `centroid-cosine`, `correction-marker` or `pass-through`: how chunks are scored,
    from 0 to 1, before any is embedded."""

    salience_threshold: float = Field(default=0.05, ge=0, le=1)
    """Chunks that score less are found by keyword only. A message's best chunk is always embedded."""

    salience_top_k: int = Field(default=120, ge=1)
    """The most chunks of one message that are embedded."""

    observation: Literal["parallel", "sequential"] = "parallel"
    """Measure each chunk's drift against the same field, or (`sequential`) one that follows the reading."""

    consolidation_pressure: float = Field(default=3.0, ge=0)
    """The pressure at which revisions are linked and repeats folded. 0 means never."""
