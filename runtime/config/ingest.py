"""Settings of the ingestion pipeline and the digestive gate."""

from runtime.config.base import Settings


class IngestSettings(Settings):
    """Ingestion"""

    use_ingestion_pipeline: bool = False
    """Chunk long messages and embed only the salient chunks. Off: one trace per message."""
