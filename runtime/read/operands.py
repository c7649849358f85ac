"""A span that a reader marked, back in the memory that it came from."""

import re
from dataclasses import dataclass

from runtime.read.excerpts import Excerpt
from runtime.retrieve.statements import Statement
from vault.field import Span

_VALUE_CHARACTER = re.compile(r"[^\s,;\"“”()\[\]`*]")


@dataclass(frozen=True)
class Operand:
    """`span` lies in `sentence.text`. It is None where the line as a whole, or its label, was marked."""

    excerpt: Excerpt
    sentence: Statement
    span: Span | None
    text: str
    odds: float


def operand_of(excerpt: Excerpt, start: int, end: int, odds: float) -> Operand | None:
    """None for characters that are only context."""
    touched = [(at, each) for at, each in excerpt.placed() if at < end and start < at + len(each.text)]
    if not touched or start < len(excerpt.label) - 1:
        text = excerpt.label[start:end].strip(":[] ")
        return Operand(excerpt, excerpt.evidence[0], None, text, odds) if excerpt.evidence else None
    (offset, first), (last_offset, last) = touched[0], touched[-1]
    if first in excerpt.context:
        return None
    if len(touched) > 2 or first.memory.text[first.end : last.start].strip():
        last_offset, last = touched[0]
    sentence = Statement(first.memory, first.start, last.end)
    stop = min(end - last_offset + last.start, last.end) - first.start
    span = _whole_words(sentence.text, max(start - offset, 0), stop)
    return Operand(excerpt, sentence, span, sentence.text[slice(*span)], odds)


def _whole_words(text: str, start: int, end: int) -> Span:
    """A code is never cut in two, and "hunter2!" keeps its mark."""
    start += len(text[start:end]) - len(text[start:end].lstrip())
    while start > 0 and _VALUE_CHARACTER.match(text, start - 1) and text[start - 1] not in "'‘—":
        start -= 1
    while end < len(text) and _VALUE_CHARACTER.match(text, end) and text[end] not in "'’—":
        end += 1
    last_word = text[start:end].rsplit(" ", 1)[-1]
    secret = any(map(str.isdigit, last_word)) and any(map(str.isalpha, last_word))
    return start, start + len(text[start:end].rstrip(".,;:? " if secret else ".,;:!? "))
