"""Statements as a turn's recall would hand them over."""

from datetime import UTC, datetime

from runtime.retrieve.statements import Statement
from vault.records import Memory

AT = datetime(2025, 3, 9, tzinfo=UTC)


def said(text, score=3.0, *, sentence=None, **fields):
    """`sentence` is the part of the memory that was recalled; the default is all of it."""
    start = text.index(sentence or text)
    return Statement(Memory(f"id of {text}", text, AT, **fields), start, start + len(sentence or text), score)


def fact(key, value, score=3.0, *, sentence=None, **metadata):
    return said(value, score, sentence=sentence, role="fact", ref=key, title=key, metadata=metadata)
