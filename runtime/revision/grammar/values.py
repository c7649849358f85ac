"""The typed values in a clause. A value can only replace another of its kind."""

import re
from dataclasses import dataclass

from runtime.revision.lexicon import KINDS, pattern, word_set

_VALUE = pattern("value")
_NOT_NAMES = word_set("not_names")
_STREETS = word_set("streets")


@dataclass(frozen=True, slots=True)
class Value:
    kind: str
    text: str
    start: int
    end: int


def values_in(text: str, low: str, start: int, end: int) -> tuple[Value, ...]:
    """The values in `text[start:end]`, of which `low` is the lower case. Adjacent names are joined."""
    values: list[Value] = []
    for match in _VALUE.finditer(low, start, end):
        kind = match.lastgroup if match.lastgroup != "word" else _kind_of_word(text, match)
        if kind == "name" and values and values[-1].kind == "name" and match.start() - values[-1].end <= 1:
            first = values.pop().start
            kind = "address" if match[0] in _STREETS else kind
            values.append(Value(kind, low[first : match.end()], first, match.end()))
        elif kind:
            values.append(Value(kind, match[0], *match.span()))
    return tuple(values)


def _kind_of_word(text: str, match: re.Match[str]) -> str | None:
    capitalised = match.start() > 0 and not text[match.start() : match.end()].islower()
    if capitalised and match[0] not in _NOT_NAMES and not text.isupper():
        return "name"
    return KINDS.get(match[0])
