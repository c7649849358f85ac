"""What a question or a request takes for granted: "write to my accountant Mr Osei" says who that is."""

import re

from runtime.understand.lexicon import any_of
from runtime.understand.names import names_in, possessed_in
from runtime.understand.sentences import Span
from runtime.understand.wording import chance_that

IN_DOUBT = 0.4
"""Below a half, since a fact that is lost costs more than a question that is kept."""

_OWN = re.compile(r"\b(?:my|our|i'?m|i'?ve|we'?re|i|we)\b", re.IGNORECASE)
_PUTS_A_CLAIM = re.compile(
    r"\b(?:(?<!why )(?:is|are|was|were)|whether|if|true that) (?:my|our)\b|\b(?:my|our)(?: \S+){1,3} be\b",
    re.IGNORECASE,
)
_BEFORE_A_SUBJECT = re.compile(rf"\b{any_of('auxiliaries')} $", re.IGNORECASE)


def grants(asks: str) -> bool:
    """False for a bare question, which only looks something up or puts a claim up for checking."""
    return chance_that("grants", asks) > IN_DOUBT


def granted_in(sentence: str) -> Span | None:
    """The part of an asking sentence that is evidence. It ends where a claim is put in question."""
    if not grants(sentence):
        return None
    claim = _PUTS_A_CLAIM.search(sentence)
    granting = sentence[: claim.start()] if claim else sentence
    stating = [
        own for own in _OWN.finditer(granting) if not _BEFORE_A_SUBJECT.search(granting, 0, own.start())
    ]
    if stating:
        return stating[0].start(), len(granting)
    return next(((each.start, each.end) for each in (*possessed_in(granting), *names_in(granting))), None)
