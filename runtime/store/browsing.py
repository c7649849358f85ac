"""Looking things up in the log. Nothing here writes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import islice
from typing import Any

from fieldwalk.reports import Page, TurnSummary
from runtime.config import FLAGS
from runtime.ingest.revisions import Revisions
from runtime.models import Models
from runtime.store.selecting import scan_selected
from runtime.store.turn_records import as_replied, read_result
from runtime.store.viewer import viewer
from runtime.store.withholding import Shown, find_shown, shown
from runtime.understand.filters import to_selection
from vault.errors import InvalidInputError, NotFoundError
from vault.log import Log, SpaceSummary
from vault.log.memories import Listed, Position
from vault.records import Link, Memory, Version
from vault.spaces import Spaces
from vault.terms import fold

_CURSOR = re.compile(r"([0-9]{1,18})-([0-9]{1,9})")
_SCAN = 1000


@dataclass(frozen=True)
class Browser:
    log: Log
    loaded: Spaces
    zone: tzinfo
    models: Models

    def spaces(self) -> list[SpaceSummary]:
        return self.log.spaces()

    def memories(
        self,
        space: str,
        *,
        limit: int = 100,
        cursor: str | None = None,
        search: str | None = None,
        session: str | None = None,
        newest_first: bool = False,
        filter: Mapping[str, Any] | None = None,
    ) -> Page[Memory]:
        """Messages as said, without facts. `search` keeps those that hold all of its words."""
        words = fold(search or "").split()
        step = _SCAN if words else check_limit(limit) + 1
        after = _position(cursor)
        if selection := to_selection(filter, self.zone):
            rows = scan_selected(self.log, self.loaded, space, selection, after, step, back=newest_first)
            rows = (row for row in rows if session in (None, row.memory.session))
        else:
            rows = scan(self.log, space, after, step, session=session, back=newest_first)
        wanted = (row for row in rows if row.memory.role != "fact" and _holds(row.memory, words))
        found = list(islice(wanted, check_limit(limit) + 1))
        more = "{}-{}".format(*found[limit - 1].position) if len(found) > limit else None
        return Page([row.memory for row in found[:limit]], more)

    def memory(self, space: str, memory_id: str) -> Memory:
        if (memory := self.log.memories.get(space, memory_id)) is None:
            raise no_such_memory()
        return memory

    def history(self, space: str, memory_id: str) -> list[Version]:
        """The memory among those that it revised or that revised it, with its own earlier versions."""
        memory = self.memory(space, memory_id)
        with self.loaded.open([space]) as (view,):
            chain = Revisions(view.vault, self.models).succession(memory)
        earlier = self.log.memories.earlier(space, [each.id for each, _ in chain])
        versions = [
            version
            for each, by in chain
            for version in (
                *(old for old in earlier if old.id == each.id),
                replace(Version.of(each), superseded_by=by),
            )
        ]
        return versions if len(versions) > 1 else []

    def links(self, space: str) -> list[Link]:
        """What consolidation has linked."""
        return self.log.memories.links(space)

    def turns(
        self, space: str, *, session: str | None = None, limit: int = 50, cursor: str | None = None
    ) -> Page[TurnSummary]:
        """Those that the viewer sees, newest first."""
        before, author = _position(cursor), None if viewer().all_turns else viewer().key_id
        found = self.log.turns.page(
            space, before[0] if before else None, check_limit(limit) + 1, session, author
        )
        more = f"{found[limit - 1][0]}-0" if len(found) > limit else None
        return Page([_summary(shown(self.log, space, turn)) for _, turn in found[:limit]], more)

    def trace(self, space: str, turn_id: str) -> dict[str, Any]:
        """All that the log holds on a turn and the viewer may see, as JSON values."""
        if (seen := find_shown(self.log, space, turn_id)) is None:
            raise NotFoundError("this space has no turn with that id", param="turn_id")
        turn = seen.turn
        setup, reply = self.log.setups.get(turn.setup), as_replied(turn)
        return {
            "fields": {},
            "steps": [],
            **reply,
            **(self.log.turns.trace(space, turn_id) if seen.trace is None else seen.trace),
            "turn_id": turn.id,
            "session": turn.session,
            "at": turn.at.isoformat(),
            "text": turn.request["text"] if turn.request else None,
            "memory_id": turn.memory,
            "flags": {flag: setup["settings"].get(flag, False) for flag in FLAGS},
            "versions": {"engine": setup["engine"], **setup["models"]},
            "llm_reply": {"text": turn.reply["text"], **turn.reply["details"]} if turn.reply else None,
            "erased": turn.erased,
            "withheld": seen.withheld,
        }


def scan(
    log: Log,
    space: str,
    after: Position | None = None,
    step: int = _SCAN,
    *,
    session: str | None = None,
    back: bool = False,
) -> Iterator[Listed]:
    """A space's live memories, read a page at a time so that no read is held open."""
    while True:
        rows = log.memories.page(space, after, step, session=session, back=back)
        yield from rows
        if len(rows) < step:
            return
        after = rows[-1].position


def no_such_memory() -> NotFoundError:
    return NotFoundError("this space has no memory with that id", param="id")


def _holds(memory: Memory, words: list[str]) -> bool:
    if not words:
        return True
    text = fold(" ".join(filter(None, (memory.text, memory.speaker, memory.title, memory.ref))))
    return all(word in text for word in words)


def _summary(seen: Shown) -> TurnSummary:
    turn = seen.turn
    reply, text = read_result(turn, {}), turn.request["text"] if turn.request else None
    return TurnSummary(
        *(turn.id, turn.session, turn.at, text, reply.outcome, reply.surface, turn.erased, seen.withheld),
        *(reply.answer, reply.citations, reply.memory_id),
    )


def _position(cursor: str | None) -> Position | None:
    if not cursor:
        return None
    if not (parts := _CURSOR.fullmatch(cursor)):
        raise InvalidInputError("cursor must be the next_cursor of an earlier page", param="cursor")
    return int(parts[1]), int(parts[2])


def check_limit(limit: int) -> int:
    if limit < 1:
        raise InvalidInputError("limit must be at least 1", param="limit")
    return limit
