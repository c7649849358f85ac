"""Which conversations a space holds."""

import re
from dataclasses import dataclass
from datetime import datetime

from fieldwalk.reports import Page, SessionSummary
from runtime.store.browsing import check_limit
from runtime.store.viewer import viewer
from vault.errors import InvalidInputError
from vault.log import Log, sessions

_CURSOR = re.compile(r"([0-9T:.-]{19,26})_([0-9]{1,9})")
_UTC = "+00:00"
_LATEST = f"9999-12-31T23:59:59.999999{_UTC}"
_TITLE_CHARS = 200


@dataclass(frozen=True)
class Sessions:
    log: Log

    def sessions(self, space: str, *, limit: int = 100, cursor: str | None = None) -> Page[SessionSummary]:
        """Those with a memory, or with a turn that the viewer sees. The latest come first."""
        author, (until, skip) = None if viewer().all_turns else viewer().key_id, _position(cursor)
        found = sessions.latest(self.log.database, space, author, until, skip, check_limit(limit) + 1)
        items = [
            SessionSummary(name, self._title(space, name, author), datetime.fromisoformat(at))
            for name, at in found[:limit]
        ]
        times = [at for _, at in found[:limit]]
        return Page(items, _cursor(times, until, skip) if len(found) > limit else None)

    def _title(self, space: str, session: str, author: str | None) -> str | None:
        log, openings = self.log, []
        turn_id = sessions.first_turn(log.database, space, session, author)
        if turn_id and (turn := log.turns.get(space, turn_id)) and turn.request:
            openings.append((turn.at, turn.request["text"]))
        memory_id = sessions.first_memory(log.database, space, session)
        if memory_id and (memory := log.memories.get(space, memory_id)):
            openings.append((memory.at, memory.metadata.get("conversation") or memory.title or memory.text))
        return str(min(openings, key=lambda each: each[0])[1])[:_TITLE_CHARS] if openings else None


def _cursor(times: list[str], until: str, skip: int) -> str:
    """The last time given, and how many sessions of that very time have been given."""
    last = times[-1]
    return f"{last.removesuffix(_UTC)}_{times.count(last) + (skip if last == until else 0)}"


def _position(cursor: str | None) -> tuple[str, int]:
    if not cursor:
        return _LATEST, 0
    if not (parts := _CURSOR.fullmatch(cursor)):
        raise InvalidInputError("cursor must be the next_cursor of an earlier page", param="cursor")
    return f"{parts[1]}{_UTC}", int(parts[2])
