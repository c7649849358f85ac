"""Embedding a store's memories again, for another embedder."""

from runtime.config import RuntimeConfig
from runtime.ingest import ingest
from runtime.models import Embedder
from runtime.store.importing import Progress
from runtime.store.setups import ingest_settings
from vault.log import Log


def reindex(log: Log, config: RuntimeConfig, embedder: Embedder, progress: Progress | None = None) -> int:
    """Return how many memories were embedded. Each batch is committed, so a second run does only the rest.

    A memory is cut under the ingestion settings that it was first stored with.
    """
    done = 0
    log.vectors.begin(embedder.identity)
    for space, setup, memories in log.vectors.foreign(embedder.identity):
        ingested = ingest(memories, config.replace(**ingest_settings(log.setups.get(setup))), embedder)
        log.vectors.replace(space, [each.episode for each in ingested], embedder.identity)
        done += len(memories)
        if progress:
            progress(len(memories))
    log.vectors.finish()
    return done
