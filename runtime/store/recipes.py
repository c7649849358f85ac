"""An encoder goes on embedding as it did for a store's vectors, so that two recipes never mix."""

import logging
from dataclasses import replace
from itertools import product

from runtime.config import RuntimeConfig
from runtime.ingest import ingest
from runtime.models import Embedder, Models
from runtime.models.embedders import EncoderEmbedder, Recipe
from vault.log import Log
from vault.records import Episode


def as_stored(models: Models, log: Log, config: RuntimeConfig) -> Models:
    """The models, with the store's prefixes and pooling if the encoder's weights are the store's."""
    encoder, stored = models.embedder, log.vectors.embedder()
    if not isinstance(encoder, EncoderEmbedder) or stored is None or stored == encoder.identity:
        return models
    # Format 1 left the pooling out of an embedder's name, so there only a stored vector can tell.
    candidates = [
        encoder.under(recipe, stored)
        for recipe in (Recipe(*choice) for choice in product((False, True), repeat=2))
        if stored in (encoder.name_of(recipe), encoder.name_of(replace(recipe, first_token=False)))
    ]
    sample = _sample(log, encoder) if candidates else None
    if sample is None:
        return models
    kept = max(candidates, key=lambda candidate: _likeness(sample, config, candidate))
    if kept.recipe != encoder.recipe:
        logging.getLogger(__name__).warning(
            "the stored vectors lack the embedder's own prefixes or pooling, and new ones will match them; "
            "run `fieldwalk reindex` for better recall"
        )
    return replace(models, embedder=kept)


def _sample(log: Log, embedder: Embedder) -> Episode | None:
    for space, _, memories in log.vectors.foreign(embedder.identity):
        if logged := log.memories.episode(space, min(memories, key=lambda memory: len(memory.text)).id):
            return logged.episode
    return None


def _likeness(episode: Episode, config: RuntimeConfig, embedder: Embedder) -> float:
    [again] = ingest([episode.memory], config, embedder)
    pairs = product(episode.passages, again.episode.passages)
    return max(
        (float(a.vector @ b.vector) for a, b in pairs if a.vector is not None and b.vector is not None),
        default=0,
    )
