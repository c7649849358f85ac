"""Whom a sentence is about."""

import re
from collections.abc import Set
from dataclasses import dataclass
from typing import Literal

from runtime.understand.lexicon import any_of
from runtime.understand.names import PERSON_NOUNS, WORD, names_in
from vault.terms import fold, terms

_MARKER = re.compile(
    rf"\b(?:(?:my|our)\s+(?:\w+\s+)?(?P<relation>{'|'.join(sorted(PERSON_NOUNS))})\b"
    r"|(?P<self>i|im|ive|me|my|mine|we|our|us)\b|(?P<you>you|your|youre|u|ur)\b|(?P<third>he|she|his|her)\b)",
    re.IGNORECASE,
)
_ADDRESSED = re.compile(rf"(?:^|[,.!]\s*|\b{any_of('openers')}\s+)$", re.IGNORECASE)
_SUBJECT_FOLLOWS = re.compile(
    r"['’]s\b|\s+(?!(?:and|or|but|with|in|on|at|for|to|from|last|this|next|so|because|when)\b)[a-z]"
)
_AFTER_PREPOSITION = re.compile(
    r"\b(?:in|at|to|from|with|for|of|the|a|an|on|by|about|my|our|called|named|new)\s+$", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Owner:
    """The speaker, the listener, someone's relation or a name (both with their `terms`), or a "he"
    or "she"."""

    sort: Literal["self", "you", "relation", "name", "third"]
    terms: frozenset[str] = frozenset()


def owners_of(sentence: str, asked: Set[str]) -> list[Owner]:
    """For each asked term in the sentence, the nearest person before it; failing any, its first person."""
    markers = _markers(sentence)
    places = [word.start() for word in WORD.finditer(sentence) if not asked.isdisjoint(terms(word[0]))]
    nearest = [[owner for at, owner in markers if at <= place][-1:] for place in places]
    return [owner for found in nearest for owner in found] or [owner for _, owner in markers[:1]]


def _markers(sentence: str) -> list[tuple[int, Owner]]:
    found: list[tuple[int, Owner]] = []
    for match in _MARKER.finditer(sentence):
        if not match["relation"]:
            found.append(
                (match.start(), Owner("self" if match["self"] else "you" if match["you"] else "third"))
            )
        elif match.start() < 2 or not _AFTER_PREPOSITION.search(sentence, 0, match.start()):
            found.append((match.start(), Owner("relation", frozenset(terms(match["relation"])))))
    for name in names_in(sentence):
        if _SUBJECT_FOLLOWS.match(sentence, name.end) and _is_subject(sentence, name.start):
            found.append((name.start, Owner("name", frozenset(terms(name.text)))))
    return sorted(found, key=lambda marker: marker[0])


def _is_subject(sentence: str, at: int) -> bool:
    """Only a name that opens its clause: in "I saw Dune twice", what follows is still about the speaker."""
    before = fold(sentence[:at])
    return bool(
        _ADDRESSED.search(before) or re.search(r"\b(?:that|because|while|think|heard|said) $", before)
    )
