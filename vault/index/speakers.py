"""Who speaks in a space."""

import json
from collections import Counter
from collections.abc import Iterable

from vault.index.dumps import Dump, Parts
from vault.records import Memory
from vault.terms import fold


class Speakers:
    """Each voice has a number for as long as it has a memory. An assistant never shares a person's."""

    def __init__(self) -> None:
        self._names: Counter[str] = Counter()
        self._voices: Counter[str] = Counter()
        self._numbers: dict[str, int] = {}
        self._given = 0

    def add(self, memory: Memory) -> int:
        """The number of the memory's voice."""
        self._names[memory.speaker or ""] += 1
        self._voices[voice := _voice(memory)] += 1
        self._given += voice not in self._numbers
        return self._numbers.setdefault(voice, self._given - 1)

    def remove(self, memory: Memory) -> None:
        voice = _voice(memory)
        for counts, key in ((self._names, memory.speaker or ""), (self._voices, voice)):
            counts[key] -= 1
            if not counts[key]:
                del counts[key]
        if voice not in self._voices:
            del self._numbers[voice]

    def names(self) -> list[str]:
        return sorted(filter(None, self._names))

    def numbers(self, folded: Iterable[str]) -> list[int]:
        return [self._numbers.get(name, -1) for name in folded]

    @property
    def nbytes(self) -> int:
        return 300 * len(self._names)

    def dump(self) -> Dump:
        return [[json.dumps([self._names, self._voices, self._numbers, self._given]).encode()]]

    def load(self, parts: Parts) -> None:
        names, voices, self._numbers, self._given = json.loads(next(parts))
        self._names, self._voices = Counter(names), Counter(voices)


def _voice(memory: Memory) -> str:
    return fold(memory.speaker or "") + ("\0assistant" if memory.role == "assistant" else "")
