"""A ranking and a briefing as callers get them."""

from fieldwalk.values import Context, ContextItem, Recalled
from runtime.retrieve.briefing import Briefing
from runtime.retrieve.origin import origin
from vault.field import Hit


def as_recalled(hit: Hit, score: float) -> Recalled:
    memory = hit.memory
    return Recalled(
        *(memory.id, memory.ref, memory.text, round(score, 4), memory.speaker, memory.at),
        *(memory.role, memory.session, memory.title, memory.metadata, hit.space),
    )


def as_context(briefing: Briefing) -> Context:
    items = [
        ContextItem(
            *(memory.id, memory.ref, line.space, quote, memory.speaker, memory.role, memory.at),
            superseded=line.superseded,
            title=where.title,
            section=where.section,
            url=where.url,
        )
        for line in briefing.lines
        for memory, where in [(line.memory, origin(line.memory))]
        for quote in line.quotes
    ]
    return Context(briefing.text, briefing.tokens, tuple(items))
