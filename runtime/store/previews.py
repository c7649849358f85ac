"""The dry run of a delete."""

from collections.abc import Iterator
from dataclasses import astuple
from itertools import chain, islice

from fieldwalk.reports import ErasurePreview, Loss
from runtime.store.viewer import viewer
from vault.log import Log
from vault.log.reach import follow
from vault.log.targets import Target
from vault.log.turns import LoggedTurn

_ITEMS = 100
_CHARS = 200


def preview(log: Log, target: Target) -> ErasurePreview:
    reach = follow(log.database, target)
    named = {(target.space, memory_id) for memory_id in target.memories}
    derived = sorted({(space, each) for space, ids in reach.gone.items() for each in ids} - named)
    turns = (
        (place.space, log.turns.at(place.space, place.seq)) for place in sorted(reach.stripped, key=astuple)
    )
    replies = [(space, turn) for space, turn in turns if turn and not turn.erased]
    return ErasurePreview(
        memories=len(named) - reach.retired,
        versions=reach.retired + reach.amended,
        derived=len(derived),
        turns=log.turns.count(target.space, target.sessions),
        replies=len(replies),
        traces=len(reach.trimmed),
        sessions=len(reach.sessions),
        items=list(islice(chain(_replies(replies), _derived(log, derived)), _ITEMS)),
    )


def _replies(turns: list[tuple[str, LoggedTurn]]) -> Iterator[Loss]:
    for space, turn in turns:
        if viewer().may_read(space) and viewer().sees_turns_of(turn.author):
            yield Loss(
                "reply", space, turn.id, turn.session, turn.request["text"][:_CHARS] if turn.request else None
            )


def _derived(log: Log, memories: list[tuple[str, str]]) -> Iterator[Loss]:
    for space, memory_id in memories:
        if viewer().may_read(space) and (memory := log.memories.get(space, memory_id)):
            yield Loss("derived", space, memory_id, memory.session, memory.text[:_CHARS])
