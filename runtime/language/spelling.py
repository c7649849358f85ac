"""Matches the words of a question to the way that a space spells them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from runtime.language.lexicon import word_set
from runtime.language.names import WORD
from vault.records import Memory
from vault.store import VaultStore
from vault.terms import STOP_WORDS, fold, terms, words

_NOT_NAMES = (
    word_set("not_names") | word_set("titles") | STOP_WORDS | {"user", "assistant", "human", "system"}
)
_SHORTEST, _LONGEST = 5, 20
_MOST_REPAIRS = 4


@dataclass(frozen=True)
class Vocabulary:
    """The words and speakers of the vaults that a turn reads. `is_word` tells real words from slips."""

    vaults: Sequence[VaultStore]
    is_word: Callable[[str], bool]

    def frequency(self, term: str) -> int:
        return sum(vault.frequency(term) for vault in self.vaults)

    def rarity(self, term: str) -> float:
        return min(vault.rarity(term) for vault in self.vaults)

    def knows(self, name: str) -> bool:
        """Whether at least half of a name's words occur anywhere."""
        found = terms(name)
        return 2 * sum(self.frequency(term) > 0 for term in found) >= len(found)

    def told_near(self, name: str, memory: Memory) -> bool:
        """Whether a person, not an assistant, used the name in this memory or its session."""
        holders = (
            each for vault in self.vaults for term in terms(name) for each, _, _ in vault.holding(term, 50)
        )
        return any(
            each.id == memory.id
            or (each.role == "user" and memory.session and each.session == memory.session)
            for each in holders
        )

    def has_subject(self, name: str) -> bool:
        return any(vault.has_subject(name) for vault in self.vaults)

    def speakers(self) -> list[str]:
        return sorted({speaker for vault in self.vaults for speaker in vault.speakers})

    def speakers_called(self, word: str, speakers: Sequence[str]) -> list[str]:
        """Those that a word names exactly; or else the one that it shortens, lengthens or misspells."""
        plain = fold(word)
        if plain in _NOT_NAMES and not (
            word.istitle() and plain in ("will", "may", "april", "june", "august")
        ):
            return []
        exact = [speaker for speaker in speakers if plain == fold(speaker) or plain in words(speaker)[:3]]
        if exact or len(plain) < 3 or plain in _NOT_NAMES:
            return exact
        near = [speaker for speaker in speakers if self._resembles(word, (words(speaker) or [""])[0])]
        return near if len(near) == 1 else []

    def respell(self, text: str) -> str:
        """The text with each word that the space lacks replaced by one that it has, a slip away."""
        unknown = [
            word
            for word in WORD.finditer(text)
            if _SHORTEST <= len(word[0]) <= _LONGEST and word[0].isalpha() and not self._known(word[0])
        ]
        for word in reversed(unknown[:_MOST_REPAIRS]):
            text = text[: word.start()] + (self._nearest(fold(word[0])) or word[0]) + text[word.end() :]
        return text

    def _known(self, word: str) -> bool:
        return all(map(self.frequency, terms(word)))

    def _resembles(self, word: str, name: str) -> bool:
        plain = fold(word)
        if plain[0] != name[:1] or (word.islower() and self.is_word(plain)):
            return False
        if name.startswith(plain) or (
            len(plain) > 4 and name.startswith(re.sub(r"(.)\1?(?:ie|y)$", r"\1", plain))
        ):
            return not self._introduced(word)
        slip = min(len(plain), len(name)) >= 4 and OSA.distance(plain, name, score_cutoff=1) <= 1
        return (slip or (len(name) >= 3 and plain.startswith(name))) and not self._known(word)

    def _introduced(self, word: str) -> bool:
        """Whether someone else goes by this name: it opens statements, where a nickname mostly
        follows a greeting."""
        found = (
            memory.text
            for vault in self.vaults
            for term in terms(word)
            for memory, _, _ in vault.holding(term, 8)
        )
        return any(
            f"{word} is " in text or f"is {word}" in text or f"called {word}" in text for text in found
        )

    def _nearest(self, word: str) -> str | None:
        """Two real words are never taken for each other: "horse" is no slip for "house"."""
        if not word.isascii():
            return None
        real = self.is_word(word)
        for edit in _edits(word, swaps_only=real):
            for term in terms(edit) if edit not in STOP_WORDS else ():
                if (
                    self.frequency(term)
                    and (stored := self._as_stored(term, word))
                    and not (real and self.is_word(fold(stored)))
                ):
                    return stored
        return None

    def _as_stored(self, term: str, like: str) -> str | None:
        passages = (m.text[start:end] for vault in self.vaults for m, start, end in vault.holding(term, 1))
        forms = (word for text in passages for word in WORD.findall(text) if fold(word[:1]) == like[0])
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
