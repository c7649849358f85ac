"""Matches the words of a question to the way that a space spells them."""

from collections.abc import Iterator
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from runtime.understand.names import WORD
from runtime.understand.vocabulary import Vocabulary
from vault.terms import fold, terms

_SHORTEST, _LONGEST = 5, 20
_MOST_REPAIRS = 4


def respell(text: str, vocabulary: Vocabulary) -> str:
    """The text with each word that the space lacks replaced by one that it has, a slip away."""
    unknown = [
        word
        for word in WORD.finditer(text)
        if _SHORTEST <= len(word[0]) <= _LONGEST and word[0].isalpha() and not vocabulary.has_word(word[0])
    ]
    for word in reversed(unknown[:_MOST_REPAIRS]):
        stored = _nearest(fold(word[0]), vocabulary)
        if stored and not _is_another_name(word[0], stored):
            text = text[: word.start()] + stored + text[word.end() :]
    return text


def _is_another_name(word: str, stored: str) -> bool:
    """Names that end differently are different people: Daniela is not Daniel."""
    return (
        stored.istitle() and fold(word)[-1] != fold(stored)[-1] and sorted(fold(word)) != sorted(fold(stored))
    )


def _nearest(word: str, vocabulary: Vocabulary) -> str | None:
    """Two real words are never taken for each other: "horse" is no slip for "house"."""
    if not word.isascii():
        return None
    real = vocabulary.is_word(word)
    near = (term for edit in _edits(word, swaps_only=real) for term in terms(edit))
    for term in filter(vocabulary.frequency, near):
        stored = _as_stored(term, word[0], vocabulary)
        if stored and (not real or _is_slip(fold(stored), word, vocabulary)):
            return stored
    return None


def _is_slip(stored: str, word: str, vocabulary: Vocabulary) -> bool:
    """A slip may share its stem with another word: "jacke" does with "jacks", which is no jacket."""
    return not vocabulary.is_word(stored) and OSA.distance(stored, word) == 1


def _as_stored(term: str, initial: str, vocabulary: Vocabulary) -> str | None:
    passages = (memory.text[start:end] for memory, start, end in vocabulary.holding(term, 1))
    forms = (word for text in passages for word in WORD.findall(text) if fold(word[:1]) == initial)
    return next((form for form in forms if terms(form) == [term]), None)


def _edits(word: str, swaps_only: bool) -> Iterator[str]:
    """Likeliest slips first. The first letter stays.

    `swaps_only` leaves out those that bring a new letter.
    """
    places = range(1, len(word))
    yield from (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in places[:-1])
    yield from (word[:at] + word[at] + word[at:] for at in places)
    yield from (word[:at] + word[at + 1 :] for at in places)
    if not swaps_only:
        yield from (
            word[:at] + letter + word[at:] for at in range(1, len(word) + 1) for letter in ascii_lowercase
        )
        yield from (
            word[:at] + letter + word[at + 1 :]
            for at in places
            for letter in "aeiouy"
            if word[at] in "aeiouy"
        )
