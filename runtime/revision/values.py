"""The typed values in a clause. A value can only replace another of its kind."""

import re
from dataclasses import dataclass

from runtime.revision.lexicon import KINDS, any_of, word_set

_MONTH, _NTH = any_of("months"), r"\d{1,2}(?:st|nd|rd|th)?"
_VALUE = re.compile(
    r"(?<![\w.@-])(?:(?P<email>[\w.+-]+@[\w.-]*\w)"
    rf"|(?P<day>{_NTH} (?:of )?(?:{_MONTH}|may)(?: \d{{4}})?|(?:{_MONTH}|may) {_NTH}(?:,? \d{{4}})?|{_MONTH}(?: \d{{4}})?"
    rf"|(?<=\b(?:in|to) )may|{any_of('weekdays')}s?|tomorrow|next (?:week|month)|\d{{4}}-\d\d-\d\d|\d\d?/\d\d?(?:/\d+)?"
    r"|(?<=the )\d\d?(?:st|nd|rd|th)(?! [a-z]{3}))"
    r"|(?P<time>\d\d?(?:[:.]\d\d)? ?(?:[ap]\.?m|o'clock)|\d\d?:\d\d|noon|midnight|(?<=\bat )\d\d?(?! ?\w|[.,-]\d))"
    rf"|(?P<address>\d+\w? (?:[a-z]+ ){{1,2}}{any_of('streets')})"
    rf"|(?P<number>(?:[\w-]{{0,30}}\d[\w-]*)(?:[.,:/ ]\d[\w-]*)*|{any_of('numbers')}|one(?= [a-z]+\W*$))"
    r"|(?P<word>[^\W\d_][\w'&]*))(?!\w)"
)
_NOT_NAMES = word_set("not_names")
_STREETS = word_set("streets")


@dataclass(frozen=True, slots=True)
class Value:
    kind: str
    text: str
    start: int
    end: int


def values_in(text: str, low: str, start: int, end: int) -> tuple[Value, ...]:
    """The values in `text[start:end]`; `low` is the text in lower case. Adjacent capitalised words are one name."""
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
