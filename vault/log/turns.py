"""Reading turns and sessions. What a request, a result or a trace holds is the runtime's business."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from vault.log.codec import unpack
from vault.log.database import Database, Row, Sql

Json = Mapping[str, Any]

_COLUMNS = "id, session, epoch, at, setup, memory, reads, request, result, reply, erased"


@dataclass(frozen=True, slots=True)
class Session:
    """`epoch` counts the resets of `state` by an erasure or a reindex. `last_turn` is a sequence number."""

    epoch: int = 0
    last_turn: int = 0
    state: bytes | None = None


@dataclass(frozen=True, slots=True)
class Turn:
    """`reads` gives the sequence number of each space as the turn saw it. `memory` is what it told.

    An erasure sets `erased` and strips `result` and `reply`; it drops `request` if that was the memory.
    """

    id: str
    session: str
    epoch: int
    at: datetime
    setup: str
    memory: str | None
    reads: Mapping[str, int]
    request: Json | None
    result: Json
    reply: Json | None = None
    erased: bool = False


class Turns:
    def __init__(self, database: Database) -> None:
        self._database = database

    def session(self, space: str, session: str) -> Session:
        return read_session(self._database, space, session)

    def get(self, space: str, turn_id: str) -> Turn | None:
        rows = self._database.run(f"SELECT {_COLUMNS} FROM turns WHERE space = ? AND id = ?", space, turn_id)
        return _turn(rows[0]) if rows else None

    def trace(self, space: str, turn_id: str) -> Json:
        rows = self._database.run("SELECT trace FROM turns WHERE space = ? AND id = ?", space, turn_id)
        return unpack(rows[0][0]) if rows else {}

    def prompt(self, space: str, turn_id: str) -> Json:
        """What went to an LLM. Empty if nothing did, or if there has been an erasure since."""
        rows = self._database.run(
            "SELECT body FROM prompts JOIN turns USING (space, seq) WHERE space = ? AND id = ?",
            space,
            turn_id,
        )
        return unpack(rows[0][0]) if rows else {}

    def page(self, space: str, before: int | None, limit: int, session: str | None) -> list[tuple[int, Turn]]:
        """Turns with their sequence numbers, newest first."""
        within, params = ("", ()) if session is None else ("AND session = ?", (session,))
        rows = self._database.run(
            f"SELECT seq, {_COLUMNS} FROM turns WHERE space = ? {within} AND seq < ? "
            "ORDER BY seq DESC LIMIT ?",
            *(space, *params, 2**62 if before is None else before, limit),
        )
        return [(row[0], _turn(row[1:])) for row in rows]

    def outline(self, space: str) -> list[tuple[str, str, int]]:
        """(turn id, session, the sequence number it read) for each turn, in log order."""
        rows = self._database.run("SELECT id, session, reads FROM turns WHERE space = ? ORDER BY seq", space)
        return [(turn_id, session, unpack(reads)[space]) for turn_id, session, reads in rows]


def read_session(sql: Sql, space: str, session: str) -> Session:
    statement = "SELECT epoch, last_turn, state FROM sessions WHERE space = ? AND session = ?"
    rows = sql.run(statement, space, session)
    return Session(*rows[0]) if rows else Session()


def _turn(row: Row) -> Turn:
    turn_id, session, epoch, at, setup, memory, *documents, erased = row
    reads, request, result, reply = map(unpack, documents)
    when = datetime.fromisoformat(at)
    return Turn(turn_id, session, epoch, when, setup, memory, reads, request, result, reply, bool(erased))
