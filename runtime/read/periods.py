"""Whether a line is of the time that a question names. The reader sees no dates."""

import re
from datetime import datetime, timedelta

from runtime.read.excerpts import Excerpt
from runtime.understand.dates import dates_in
from runtime.understand.question import Question

_PAST = re.compile(r"\b(?:did|was|were|had)\b", re.IGNORECASE)
_UP_TO_NOW = re.compile(r"\b(?:the (?:past|last)|since|before|until|after|by)\b", re.IGNORECASE)
_TOLD_LATER = timedelta(days=7)


def names_a_time(question: Question) -> bool:
    return question.period is not None and not _UP_TO_NOW.search(question.text)


def is_background(question: Question) -> bool:
    """A month or a year seldom stands in the lines that it covers, so the reader is not to look for it."""
    period = question.period
    return period is not None and bool(question.terms) and period.end - period.start > _TOLD_LATER


def is_of_the_time(excerpt: Excerpt, question: Question, now: datetime) -> bool:
    """By a date that it names, or else by when it was said."""
    period, memory = question.period, excerpt.memory
    if period is None or memory.role not in ("user", "assistant"):
        return True
    named = dates_in(excerpt.text, memory.local)
    asked = [
        question.text[each.start : each.end].lower()
        for each in dates_in(question.text, now)
        if not each.relative
    ]
    if any(each.period.start < period.end and period.start < each.period.end for each in named):
        return True
    if any(words in excerpt.text.lower() for words in asked):
        return True
    if question.lasting:
        return memory.at < period.end
    if period.end > now and not named and not _PAST.search(question.text):
        return True
    late = timedelta() if named else min(_TOLD_LATER, period.end - period.start)
    return period.start <= memory.at < period.end + late
