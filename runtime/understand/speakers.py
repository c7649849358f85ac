"""Finds the speakers that a question names, also by a short or misspelt name."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import OSA

from runtime.understand.lexicon import word_set
from runtime.understand.names import WORD, names_in
from runtime.understand.vocabulary import Vocabulary
from vault.terms import STOP_WORDS, fold, terms, words

_NOT_NAMES = (
    word_set("not_names") | word_set("titles") | STOP_WORDS | {"user", "assistant", "human", "system"}
)
_ALSO_NAMES = frozenset(["Will", "May", "April", "June", "August"])
_DETERMINED = re.compile(r"\b(?:my|our|your|the|an?) (?:\w+ )?$", re.IGNORECASE)
_DIMINUTIVE = re.compile(r"(.)\1?(?:ie|y)$")


@dataclass(frozen=True)
class _Roster:
    """Speakers by each folded word of their names, and by the first letter of their first name."""

    by_word: Mapping[str, list[str]]
    by_initial: Mapping[str, list[tuple[str, str]]]


def with_speakers(text: str, vocabulary: Vocabulary) -> tuple[str, dict[str, list[str]]]:
    """The text with each speaker's name spelt as stored, and the speakers that each of those names means."""
    roster = _roster(vocabulary.speakers())
    called: dict[str, list[str]] = {}
    for word in reversed(_possible_names(text, roster, vocabulary)):
        plain, found = fold(word[0]), _meant_by(word[0], roster, vocabulary)
        if not found and plain.endswith("s") and not vocabulary.is_word(plain):  # "alices birthday"
            found = _meant_by(word[0][:-1], roster, vocabulary)
        if not found and _is_subject_in_lower_case(word, vocabulary):
            found = _meant_by(word[0].title(), roster, vocabulary)
        if found:
            name = next((each for each in WORD.findall(found[0]) if fold(each) == plain), found[0].split()[0])
            text = text[: word.start()] + name + "'s" * (plain == f"{fold(name)}s") + text[word.end() :]
            called[name] = found
    if len(called) > 1 and len({tuple(found) for found in called.values()}) == 1:  # first name and surname
        called = {" ".join(reversed(called)): next(iter(called.values()))}
    return text, dict(reversed(called.items()))


def as_first_person(text: str, name: str) -> str:
    """The question as that speaker would put it."""
    named = re.escape(name)
    text = re.sub(rf"\b{named}(?:'s\b|'(?!\w))", "my", text)
    for third, first in (("does", "do"), ("is", "am"), ("has", "have")):
        text = re.sub(rf"\b{third} {named}\b", f"{first} I", text, flags=re.IGNORECASE)
    text = re.sub(rf"\b(to|for|with|of|from|about|by) {named}\b", r"\1 me", text)
    return re.sub(r"\b(?:his|her)\b(?= \w)", "my", re.sub(rf"\b{named}\b", "I", text))


@lru_cache(maxsize=64)
def _roster(speakers: tuple[str, ...]) -> _Roster:
    by_word, by_initial = defaultdict(list), defaultdict(list)
    for speaker in speakers:
        parts = words(speaker)[:3]
        for key in {fold(speaker), *parts}:
            by_word[key].append(speaker)
        if parts:
            by_initial[parts[0][0]].append((parts[0], speaker))
    return _Roster(dict(by_word), dict(by_initial))


def _possible_names(text: str, roster: _Roster, vocabulary: Vocabulary) -> list[re.Match[str]]:
    """Not the bill in "my gas bill", the John in "Elton John", or in "John Lennon" where that name
    is known."""
    strangers = [
        name for name in names_in(text) if " " in name.text and fold(name.text) not in roster.by_word
    ]
    return [
        word
        for word in (WORD.finditer(text) if roster.by_word else ())
        if not (word[0].islower() and _DETERMINED.search(text, max(word.start() - 30, 0), word.start()))
        and not any(
            name.start < word.start() < name.end
            or (
                name.start == word.start()
                and len(name.text.split()) == 2
                and vocabulary.has_subject(name.text)
            )
            for name in strangers
        )
    ]


def _is_subject_in_lower_case(word: re.Match[str], vocabulary: Vocabulary) -> bool:
    """For "what does mel breed": a word where a name would stand, which the space never has as a
    plain word."""
    if not word[0].islower() or not word.string.endswith(("does ", "did "), 0, word.start()):
        return False
    texts = (memory.text for term in terms(word[0]) for memory, _, _ in vocabulary.holding(term, 4))
    return not any(word[0] in WORD.findall(text) for text in texts)


def _meant_by(word: str, roster: _Roster, vocabulary: Vocabulary) -> list[str]:
    """Those that a word names exactly; or else the one that it shortens, lengthens or misspells."""
    plain = fold(word)
    if plain in _NOT_NAMES:
        return roster.by_word.get(plain, []) if word in _ALSO_NAMES else []
    if plain in roster.by_word or len(plain) < 3:
        return roster.by_word.get(plain, [])
    alike = roster.by_initial.get(plain[0], [])
    if not alike or (word.islower() and vocabulary.is_word(plain)):
        return []
    near = [speaker for first_name, speaker in alike if _resembles(word, first_name, vocabulary)]
    return near if len(near) == 1 else []


def _resembles(word: str, name: str, vocabulary: Vocabulary) -> bool:
    plain = fold(word)
    if name.startswith(plain) or (len(plain) > 4 and name.startswith(_DIMINUTIVE.sub(r"\1", plain))):
        return not _is_introduced(word, vocabulary)
    slip = min(len(plain), len(name)) >= 4 and OSA.distance(plain, name, score_cutoff=1) <= 1
    return (slip or (len(name) >= 3 and plain.startswith(name))) and not vocabulary.has_word(word)


def _is_introduced(word: str, vocabulary: Vocabulary) -> bool:
    """Whether someone else goes by this name. A nickname is only ever used, never introduced."""
    texts = (memory.text for term in terms(word) for memory, _, _ in vocabulary.holding(term, 8))
    return any(phrase in text for text in texts for phrase in (f"{word} is ", f"is {word}", f"called {word}"))
