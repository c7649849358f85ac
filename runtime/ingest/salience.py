"""Scores from 0 to 1 for the chunks of one message, made without a model, and the pruning by them."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from runtime.understand.cues import is_correction
from runtime.understand.sentences import sentence_spans
from vault.terms import terms

_HASH_BUCKETS = 4096
_NEARBY_CHUNKS = 2
# Added to a sentence's length, so that a heading of one rare word does not outscore a whole statement.
_SHORT_SENTENCE_TERMS = 2


def pass_through(chunks: Sequence[str]) -> list[float]:
    return [1.0] * len(chunks)


def correction_marker(chunks: Sequence[str]) -> list[float]:
    """1 if a sentence opens with "Actually", "No," or the like."""
    return [float(is_correction(chunk)) for chunk in chunks]


def lexical_novelty(chunks: Sequence[str]) -> list[float]:
    """A chunk scores as its most novel sentence: one whose terms are rare in the message and absent nearby.

    Reading order plays no part, so the end of a message has the same chance as its start.
    """
    if len(chunks) == 1:
        return [1.0]
    sentences = [[set(terms(chunk[start:end])) for start, end in sentence_spans(chunk)] for chunk in chunks]
    counts = [Counter(term for sentence in chunk for term in sentence) for chunk in sentences]
    spread = Counter(term for count in counts for term in count)
    scores = []
    for index, chunk in enumerate(sentences):
        nearby = counts[max(0, index - _NEARBY_CHUNKS) : index + _NEARBY_CHUNKS + 1]
        scores.append(max((_novelty(sentence, nearby, spread) for sentence in chunk), default=0.0))
    return scores


def _novelty(sentence: set[str], nearby: Sequence[Counter[str]], spread: Counter[str]) -> float:
    local = (term for term in sorted(sentence) if sum(count.get(term, 0) for count in nearby) == 1)
    return float(sum(spread[term] ** -0.25 for term in local)) / (len(sentence) + _SHORT_SENTENCE_TERMS)


def centroid_cosine(chunks: Sequence[str]) -> list[float]:
    """One minus the cosine between a chunk's hashed terms and the centroid of the message's chunks."""
    if len(chunks) == 1:
        return [1.0]
    buckets = [sorted({zlib.crc32(term.encode()) % _HASH_BUCKETS for term in terms(c)}) for c in chunks]
    centroid = np.zeros(_HASH_BUCKETS)
    for chunk in filter(None, buckets):
        centroid[chunk] += len(chunk) ** -0.5
    centroid /= np.linalg.norm(centroid) or 1.0
    return [max(0.0, 1 - float(centroid[c].sum()) * len(c) ** -0.5) if c else 0.0 for c in buckets]


SALIENCE: dict[str, Callable[[Sequence[str]], list[float]]] = {
    "pass-through": pass_through,
    "correction-marker": correction_marker,
    "lexical-novelty": lexical_novelty,
    "centroid-cosine": centroid_cosine,
}


def prune(scores: Sequence[float], threshold: float, top_k: int) -> frozenset[int]:
    """The chunks to embed: the best one, and up to `top_k` in all that reach the threshold."""
    best, *others = sorted(range(len(scores)), key=lambda index: -scores[index])[:top_k]
    return frozenset([best, *(index for index in others if scores[index] >= threshold)])
