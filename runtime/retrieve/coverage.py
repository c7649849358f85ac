"""How much of a question a text covers, word by word."""

from collections.abc import Set

from runtime.understand.question import Question
from runtime.understand.vocabulary import Vocabulary

SAME_ROOT = 0.8
_SHARED_START = 4


class Coverage:
    """A question's terms, weighted by rarity."""

    def __init__(self, question: Question, vocabulary: Vocabulary) -> None:
        weights = {term: 0.3 + vocabulary.rarity(term) for term in question.terms}
        total = sum(weights.values())
        self._weights = {term: weight / total for term, weight in weights.items()}

    def share(self, found: Set[str]) -> float:
        """From 0 to 1."""
        return sum(weight * meets(term, found) for term, weight in self._weights.items())

    def uncovered(self, found: Set[str]) -> list[str]:
        return [term for term in self._weights if not meets(term, found)]


def meets(term: str, found: Set[str]) -> float:
    """1 for the term itself, and less for a word of the same root ("leader", "leads")."""
    if term in found:
        return 1.0
    start = term[:_SHARED_START]
    related = (
        len(term) >= _SHARED_START
        and term.isalpha()
        and start in " ".join(found)  # seldom so, and far quicker to see than by asking each term
        and any(other.startswith(start) and _same_root(term, other) for other in found)
    )
    return SAME_ROOT if related else 0.0


def _same_root(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return long.startswith(short if len(short) < 6 else short[:-1]) and len(long) - len(short) <= 3
