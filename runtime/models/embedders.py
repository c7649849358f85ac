"""The four embedders: a CPU encoder, hashing, none, and an upstream's endpoint."""

import re
import zlib
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import httpx2
import numpy as np

from runtime.models.checkpoint import Checkpoint
from runtime.models.network import Network
from vault.errors import ModelError
from vault.field import Span
from vault.records import Vector
from vault.terms import terms

_LONGEST_TOKEN = 40


class Embedder(Protocol):
    """Maps text to unit vectors. `identity` changes exactly when the vector space does."""

    identity: str
    dimension: int
    window: int | None
    multilingual: bool

    def __hash__(self) -> int: ...

    def embed_query(self, text: str) -> Vector: ...

    def embed_passages(self, texts: Sequence[str]) -> Vector: ...

    def token_spans(self, text: str) -> list[Span]: ...

    def is_word(self, word: str) -> bool:
        """Whether this is a real word and no slip of the fingers, as far as the embedder can tell."""


def unit(vector: Vector) -> Vector:
    """The vector at length 1. One without a direction becomes the first axis."""
    norm = float(np.sqrt((vector.astype(np.float64) ** 2).sum()))
    if norm < 1e-12:
        return np.eye(1, len(vector), dtype=np.float32).reshape(-1)
    return np.asarray(vector / norm, np.float32)


def _stack(vectors: Sequence[Vector], dimension: int) -> Vector:
    return np.array(vectors, np.float32).reshape(len(vectors), dimension)


@dataclass(frozen=True, slots=True)
class Recipe:
    """What besides its weights decides an encoder's vectors."""

    prefixed: bool
    first_token: bool


class EncoderEmbedder:
    """A sentence encoder on onnxruntime. Text beyond its window is pooled over several windows."""

    def __init__(self, checkpoint: Checkpoint, threads: int) -> None:
        self._network = Network(checkpoint, "states", threads)
        self._digest = checkpoint.digest
        self._start, self._end = self._network.tokenizer.encode("").ids
        self._follow(Recipe(checkpoint.takes_prefixes, checkpoint.pools_first_token))
        self.identity = self.name_of(self.recipe)
        self.multilingual = bool(checkpoint.config["vocab_size"] > 100_000)
        self.dimension = len(self.embed_query(""))

    def name_of(self, recipe: Recipe) -> str:
        return f"encoder:{self._digest}{':e5' * recipe.prefixed}{':cls' * recipe.first_token}"

    def under(self, recipe: Recipe, identity: str) -> "EncoderEmbedder":
        """The same weights, used as they were for a store's vectors and under that store's name for them."""
        other = copy(self)
        other._follow(recipe)
        other.identity = identity
        return other

    def _follow(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self._query, self._passage = (
            (self._ids("query:"), self._ids("passage:")) if recipe.prefixed else ([], [])
        )
        self._room = self._network.window - 2 - len(self._passage)
        self.window: int | None = self._room

    def embed_query(self, text: str) -> Vector:
        return self._embed([text], self._query)[0]

    def embed_passages(self, texts: Sequence[str]) -> Vector:
        return _stack(self._embed(texts, self._passage), self.dimension)

    def token_spans(self, text: str) -> list[Span]:
        return list(self._network.tokenizer.encode(text, add_special_tokens=False).offsets)

    def is_word(self, word: str) -> bool:
        return len(word) <= _LONGEST_TOKEN and _is_token(self, word)

    def _ids(self, text: str) -> list[int]:
        return list(self._network.tokenizer.encode(text, add_special_tokens=False).ids)

    def _embed(self, texts: Sequence[str], prefix: list[int]) -> list[Vector]:
        windows = [
            (number, ids[start : start + self._room])
            for number, ids in enumerate(map(self._ids, texts))
            for start in range(0, max(len(ids), 1), self._room)
        ]
        pooled = self._network.map(lambda window: self._pool(prefix + window[1]), windows)
        sums: dict[int, Vector] = {}
        for (number, _), vector in zip(windows, pooled, strict=True):
            sums[number] = sums[number] + vector if number in sums else vector
        return [unit(vector) for vector in sums.values()]

    def _pool(self, ids: list[int]) -> Vector:
        states = self._network.run([self._start, *ids, self._end])
        pooled: Vector = states[0] * len(ids) if self.recipe.first_token else states.sum(axis=0)
        return pooled


class _WordTokens:
    window: int | None = None
    multilingual = False

    def is_word(self, word: str) -> bool:
        """Without a vocabulary: a short word is too near to other words to be taken for a slip."""
        return len(word) < 7

    def token_spans(self, text: str) -> list[Span]:
        """Words, with long unspaced runs cut so that a token stays token-sized."""
        return [match.span() for match in re.finditer(r"[\u3040-\u30ff\u3400-\u9fff]|\S{1,40}", text)]


class HashingEmbedder(_WordTokens):
    """`identity`: signed counts of hashed terms and their letter triples. The same on every machine."""

    identity = "identity:1"
    dimension = 256

    def embed_query(self, text: str) -> Vector:
        counts = [0] * self.dimension
        for term in terms(text):
            for feature in (term, term, *(term[start : start + 3] + "~" for start in range(len(term) - 2))):
                code = zlib.crc32(feature.encode())
                counts[code % self.dimension] += 1 if code >> 31 else -1
        return unit(np.array(counts, np.float32))

    def embed_passages(self, texts: Sequence[str]) -> Vector:
        return _stack([self.embed_query(text) for text in texts], self.dimension)


class NoEmbedder(_WordTokens):
    """`none`: no vectors, so recall is by keyword alone."""

    identity = "none"
    dimension = 0

    def embed_query(self, text: str) -> Vector:
        return np.zeros(0, np.float32)

    def embed_passages(self, texts: Sequence[str]) -> Vector:
        return np.zeros((len(texts), 0), np.float32)


class UpstreamEmbedder(_WordTokens):
    """`same-lm`: an OpenAI-compatible `/embeddings`. Its window is unknown, so text goes in short pieces."""

    multilingual = True
    _PIECE_WORDS = 200
    _BATCH = 32

    def __init__(self, url: str, model: str, api_key: str | None) -> None:
        headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        self._client = httpx2.Client(base_url=url, headers=headers, timeout=120)
        self._model = model
        self.dimension = len(self._request(["dimension"])[0])
        self.identity = f"same-lm:{model}:{self.dimension}"

    def embed_query(self, text: str) -> Vector:
        vector: Vector = self.embed_passages([text])[0]
        return vector

    def embed_passages(self, texts: Sequence[str]) -> Vector:
        pieces = [(number, piece) for number, text in enumerate(texts) for piece in self._pieces(text)]
        sums = np.zeros((len(texts), self.dimension), np.float32)
        for start in range(0, len(pieces), self._BATCH):
            batch = pieces[start : start + self._BATCH]
            for (number, piece), vector in zip(batch, self._request([p for _, p in batch]), strict=True):
                sums[number] += unit(vector) * len(piece)
        return _stack([unit(row) for row in sums], self.dimension)

    def _pieces(self, text: str) -> list[str]:
        starts = [start for start, _ in self.token_spans(text)[:: self._PIECE_WORDS]]
        return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=False)] or [
            "."
        ]

    def _request(self, texts: list[str]) -> Vector:
        try:
            reply = self._client.post("embeddings", json={"model": self._model, "input": texts})
            rows = sorted(reply.raise_for_status().json()["data"], key=lambda row: row["index"])
            vectors = np.array([row["embedding"] for row in rows], np.float32)
        except httpx2.HTTPStatusError as error:
            raise ModelError(f"the upstream's /embeddings answered {error.response.status_code}") from None
        except (httpx2.HTTPError, KeyError, TypeError, ValueError) as error:
            raise ModelError(f"the upstream's /embeddings failed: {type(error).__name__}") from None
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise ModelError("the upstream's /embeddings did not return one finite vector per text")
        return vectors


@lru_cache(maxsize=8192)  # at the top of the module, where an erasure finds and clears it
def _is_token(embedder: EncoderEmbedder, word: str) -> bool:
    return len(embedder._ids(word)) == 1
