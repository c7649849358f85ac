"""How much of a question a text covers, word by word."""

from collections.abc import Set
from itertools import pairwise

from runtime.understand.kinds import rivals, stand_ins
from runtime.understand.question import Question
from runtime.understand.vocabulary import Vocabulary
from vault.terms import terms, words

STAND_IN = 0.8
_SHARED_START = 4


class Coverage:
    """A question's terms, weighted by rarity."""

    def __init__(self, question: Question, vocabulary: Vocabulary) -> None:
        self._question = question
        weights = {
            term: (0.3 + vocabulary.rarity(term)) * (0.5 if term == question.category else 1)
            for term in question.terms
        }
        total = sum(weights.values())
        self.weights = {term: weight / total for term, weight in weights.items()}
        self.wanted = frozenset(weights).union(*map(stand_ins, weights))

    def share(self, found: Set[str]) -> float:
        """From 0 to 1. A question without terms is met by anything only if it asks for all of a
        time or person."""
        if not self.weights:
            return 1.0 if self._question.period or self._question.kind == "overview" else 0.4
        return sum(weight * meets(term, found) for term, weight in self.weights.items())

    def repeats(self, asked: Set[str]) -> bool:
        """Whether the question is, for the most part, an earlier one with these terms."""
        own = set(terms(self._question.text))
        return len(own & asked) > 0.7 * len(own | asked)

    def uncovered(self, found: Set[str]) -> list[str]:
        return [term for term in self.weights if not meets(term, found)]

    def contradicted(self, found: Set[str]) -> bool:
        """Whether the text has a rival in the place of an asked term: a dog for the cat, 2022 for 2023."""
        others = found - self.wanted
        numbers = {len(term) for term in others if term.isdigit()}
        return any(
            not rivals(term).isdisjoint(others) or (term.isdigit() and len(term) in numbers)
            for term in self.uncovered(found)
        )

    def displaced(self, text: str, found: Set[str]) -> bool:
        """Whether half of an asked pair stands beside another word: "car insurance" for "home insurance"."""
        uncovered = set(self.uncovered(found))
        asked = (
            [pair for pair in _pairs(self._question.text) if len(uncovered.intersection(pair)) == 1]
            if uncovered
            else []
        )
        told = _pairs(text) if asked else []
        return any(
            pair[side] == other[side] and other[1 - side] not in self.wanted
            for pair in asked
            for other in told
            for side in (0, 1)
        )

    def garbled_name(self, found: Set[str]) -> bool:
        """Whether the text lacks any word of a name: "Project Falcon" for "Project Eagle"."""
        return any(not meets(term, found) for name in self._question.names for term in terms(name))

    def missing_names(self, found: Set[str]) -> list[str]:
        """The question's names of which the text has less than half."""
        return [
            name
            for name in self._question.names
            if 2 * sum(meets(term, found) > 0 for term in terms(name)) < len(terms(name))
        ]


def meets(term: str, found: Set[str]) -> float:
    """1 for the term itself; less for a stand-in, or a word of the same root ("leader", "leads")."""
    if term in found:
        return 1.0
    if not stand_ins(term).isdisjoint(found):
        return STAND_IN
    start = term[:_SHARED_START]
    related = (
        len(term) >= _SHARED_START
        and term.isalpha()
        and any(other.startswith(start) and _same_root(term, other) for other in found)
    )
    return STAND_IN if related else 0.0


def _pairs(text: str) -> list[tuple[str, str]]:
    found = [terms(word) for word in words(text)]
    return [(first[0], second[0]) for first, second in pairwise(found) if first and second]


def _same_root(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return long.startswith(short if len(short) < 6 else short[:-1]) and len(long) - len(short) <= 3
