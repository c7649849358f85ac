"""The figures that several benchmarks share."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Sequence, Set

_PUNCTUATION = str.maketrans("", "", string.punctuation)


def mean(values: Iterable[float]) -> float:
    found = list(values)
    return sum(found) / len(found) if found else float("nan")


def recall_at(k: int, rankings: Sequence[Sequence[str]], golds: Sequence[Set[str]]) -> float:
    """Gold items in the top k over all gold items, averaged over questions."""
    return mean(
        len(gold & set(ranking[:k])) / len(gold) for ranking, gold in zip(rankings, golds, strict=True)
    )


def token_f1(answer: str | None, label: str) -> float:
    """Lower-cased, without punctuation and articles. No answer scores 0."""
    given, wanted = _tokens(answer or ""), _tokens(label)
    shared = (given & wanted).total()
    return 2 * shared / (given.total() + wanted.total()) if shared else 0.0


def _tokens(text: str) -> Counter[str]:
    return Counter(re.sub(r"\b(?:a|an|the)\b", " ", text.lower().translate(_PUNCTUATION)).split())
