"""The short answer, from the span that the reader marked."""

import re
from collections.abc import Sequence

from runtime.support.excerpts import Sentence
from runtime.understand.dates import dates_in
from runtime.understand.question import Question
from vault.field import Span
from vault.terms import terms

_VALUE_CHARACTER = re.compile(r"[^\s,;\"“”()\[\]]")
_SELF = re.compile(r"(?:i|me|we|my|myself)\b$", re.IGNORECASE)
_LONGEST_FACT = 80


def short_answer(question: Question, sentence: Sentence, span: Span | None) -> str | None:
    """A relative date is worked out from when it was said, and a code is never cut in two."""
    memory = sentence.memory
    dates = dates_in(sentence.text, memory.local)
    marked = [
        each
        for each in dates
        if span and each.start < span[1] - sentence.start and span[0] - sentence.start < each.end
    ]
    if (
        question.kind == "time"
        and question.english
        and not marked
        and dates
        and not _names_a_time(sentence, span)
    ):
        return dates[0].absolute if dates[0].relative else sentence.text[dates[0].start : dates[0].end]
    if memory.role == "fact" and len(memory.text) <= _LONGEST_FACT and len(memory.text.split()) <= 3:
        return memory.text
    if span is None:
        return None
    start, end = _whole_words(sentence.text, span[0] - sentence.start, span[1] - sentence.start)
    text = sentence.text
    for each in reversed(marked if question.kind != "duration" else []):
        if each.relative and (question.kind == "time" or end - start <= each.end - each.start + 4):
            start, end = (
                min(start, each.start),
                max(end, each.end) + len(each.absolute) - (each.end - each.start),
            )
            text = text[: each.start] + each.absolute + text[each.end :]
    answer = text[start:end].strip()
    if _SELF.match(answer):
        return memory.speaker
    echo = bool(terms(answer)) and set(terms(answer)) <= set(question.terms) and " or " not in question.text
    return None if echo else answer or None


def joined(answers: Sequence[str]) -> str | None:
    """A list's items, without any that an earlier one already says."""
    kept: list[str] = []
    for answer in answers:
        if not kept or not set(terms(answer)) <= set(terms(" ".join(kept))):
            kept.append(answer)
    return ", ".join(kept) or None


def _names_a_time(sentence: Sentence, span: Span | None) -> bool:
    return span is not None and any(map(str.isdigit, sentence.memory.text[slice(*span)]))


def _whole_words(text: str, start: int, end: int) -> Span:
    while start > 0 and _VALUE_CHARACTER.match(text, start - 1) and text[start - 1] not in "'‘":
        start -= 1
    while end < len(text) and _VALUE_CHARACTER.match(text, end) and text[end] not in "'’—":
        end += 1
    last_word = text[start:end].rsplit(" ", 1)[-1]
    secret = any(map(str.isdigit, last_word)) and any(
        map(str.isalpha, last_word)
    )  # "hunter2!" keeps its mark
    return start, start + len(text[start:end].rstrip(".,;: " if secret else ".,;:!? "))
