"""The embedder, the reranker and the reader, loaded once per process."""

from dataclasses import dataclass
from functools import cache

from runtime.config import RuntimeConfig
from runtime.models.adapter import adapter_for
from runtime.models.checkpoint import Checkpoint
from runtime.models.embedders import Embedder, EncoderEmbedder, HashingEmbedder, NoEmbedder, UpstreamEmbedder
from runtime.models.judges import Reranker, SpanReader
from runtime.models.reader import TrainedReader
from vault.errors import ModelError


@dataclass(frozen=True, slots=True)
class Models:
    embedder: Embedder
    reranker: Reranker | None = None
    reader: TrainedReader | SpanReader | None = None

    @property
    def trained(self) -> TrainedReader | None:
        return self.reader if isinstance(self.reader, TrainedReader) else None

    @property
    def versions(self) -> dict[str, str]:
        """What a replay must share with the recorded turn to expect the same hash."""
        return {
            "embedder": self.embedder.identity,
            "reranker": self.reranker.version if self.reranker else "none",
            "reader": self.reader.version if self.reader else "none",
        }


def load_models(config: RuntimeConfig) -> Models:
    reader = None if config.reader == "none" else _reader(config.reader, config.model_threads)
    reranker = None if config.reranker == "none" else _reranker(config.reranker, config.model_threads)
    return Models(_embedder(config), reranker, reader)


def _embedder(config: RuntimeConfig) -> Embedder:
    match config.embedder:
        case "identity":
            return HashingEmbedder()
        case "none":
            return NoEmbedder()
        case "same-lm":
            if not config.llm_url:
                raise ModelError("embedder=same-lm needs llm_url", param="llm_url")
            key = config.llm_api_key.get_secret_value() if config.llm_api_key else None
            return _upstream(config.llm_url, config.llm_model or "", key)
        case "foreign":
            return _encoder(config.embedder_model, config.model_threads)
        case name:
            return _encoder(name, config.model_threads)


_upstream = cache(UpstreamEmbedder)


@cache
def _encoder(name: str, threads: int) -> EncoderEmbedder:
    return EncoderEmbedder(Checkpoint.find(name, sentence_model=True), threads)


@cache
def _reranker(name: str, threads: int) -> Reranker:
    return Reranker(Checkpoint.find(name), threads)


@cache
def _reader(name: str, threads: int) -> TrainedReader | SpanReader:
    checkpoint = Checkpoint.find(name)
    return (TrainedReader if adapter_for(checkpoint.digest) else SpanReader)(checkpoint, threads)
