"""Reading turns and sessions. What a request, a result or a trace holds is the runtime's business."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from vault.log.codec import pack, unpack
from vault.log.database import Database, Row, Sql, in_groups, slots
from vault.log.traces import stripped

Json = Mapping[str, Any]

_COLUMNS = (
    "id, session, epoch, at, setup, memory, reads, request, result, reply, carried, erased, prompted, author"
)


@dataclass(frozen=True, slots=True)
class Session:
    """`epoch` counts the resets of `state` by an erasure or a reindex. `last_turn` is a sequence number.

    `author` is the API key that took all its turns, if one did. `carried` are the other spaces they read.
    """

    epoch: int = 0
    last_turn: int = 0
    state: bytes | None = None
    author: str | None = None
    carried: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class LoggedTurn:
    """`reads` gives the sequence number of each space as the turn saw it. `memory` is what it told.

    `author` is the API key that took it, and `carried` the other spaces that its session had read before.
    `prompted` says that it made a prompt for an LLM, whether or not that is still kept.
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
    prompted: bool = False
    author: str | None = None
    carried: tuple[str, ...] = ()


class Turns:
    def __init__(self, database: Database) -> None:
        self._database = database

    def session(self, space: str, session: str) -> Session:
        return read_session(self._database, space, session)

    def get(self, space: str, turn_id: str) -> LoggedTurn | None:
        rows = self._database.run(f"SELECT {_COLUMNS} FROM turns WHERE space = ? AND id = ?", space, turn_id)
        return _turn(rows[0]) if rows else None

    def trace(self, space: str, turn_id: str) -> Json:
        rows = self._database.run("SELECT trace FROM turns WHERE space = ? AND id = ?", space, turn_id)
        return unpack(rows[0][0]) if rows else {}

    def prompt(self, space: str, turn_id: str) -> Json:
        """What went to an LLM. Empty if nothing did, or if it has been erased or has expired."""
        rows = self._database.run(
            "SELECT body FROM prompts JOIN turns USING (space, seq) WHERE space = ? AND id = ?",
            space,
            turn_id,
        )
        return unpack(rows[0][0]) if rows else {}

    def page(
        self, space: str, before: int | None, limit: int, session: str | None, author: str | None = None
    ) -> list[tuple[int, LoggedTurn]]:
        """Turns with their sequence numbers, newest first."""
        wanted = {
            name: value for name, value in (("session", session), ("author", author)) if value is not None
        }
        within, params = " ".join(f"AND {name} = ?" for name in wanted), wanted.values()
        rows = self._database.run(
            f"SELECT seq, {_COLUMNS} FROM turns WHERE space = ? {within} AND seq < ? "
            "ORDER BY seq DESC LIMIT ?",
            *(space, *params, 2**62 if before is None else before, limit),
        )
        return [(row[0], _turn(row[1:])) for row in rows]

    def at(self, space: str, seq: int) -> LoggedTurn | None:
        rows = self._database.run(f"SELECT {_COLUMNS} FROM turns WHERE space = ? AND seq = ?", space, seq)
        return _turn(rows[0]) if rows else None

    def count(self, space: str, sessions: Sequence[str]) -> int:
        statement = "SELECT COUNT(*) FROM turns WHERE space = ? AND session IN ({})"
        run = self._database.run
        return sum(run(statement.format(slots(group)), space, *group)[0][0] for group in in_groups(sessions))

    def lacks_context(self, space: str, turn: LoggedTurn) -> bool:
        """Whether its prompt, or an earlier turn that shaped its session's state, is gone."""
        statement = "SELECT 1 FROM sessions WHERE space = ? AND session = ? AND expired_epoch = ?"
        cut = self._database.run(statement, space, turn.session, turn.epoch)
        return bool(cut) or (turn.prompted and not self.prompt(space, turn.id))

    def outline(self, space: str) -> list[tuple[str, str, int]]:
        """(turn id, session, the sequence number it read) for each turn, in log order."""
        rows = self._database.run("SELECT id, session, reads FROM turns WHERE space = ? ORDER BY seq", space)
        return [(turn_id, session, unpack(reads)[space]) for turn_id, session, reads in rows]


def read_session(sql: Sql, space: str, session: str) -> Session:
    statement = (
        "SELECT epoch, last_turn, state, author, carried FROM sessions WHERE space = ? AND session = ?"
    )
    for epoch, last_turn, state, author, carried in sql.run(statement, space, session):
        return Session(epoch, last_turn, state, author, tuple(unpack(carried) or ()))
    return Session()


def strip_turn(transaction: Sql, space: str, seq: int, *, with_request: bool) -> None:
    """Take the words out of a turn, and refuse any LLM reply that is still on its way."""
    where = "WHERE space = ? AND seq = ?"
    for (result,) in transaction.run(f"SELECT result FROM turns {where}", space, seq):
        transaction.run(
            f"UPDATE turns SET {'request = NULL,' if with_request else ''} erased = 1, result = ?, "
            f"trace = ?, reply = NULL, reply_memory = NULL {where}",
            *(pack(stripped(unpack(result))), pack({}), space, seq),
        )
        transaction.run(f"DELETE FROM prompts {where}", space, seq)


def _turn(row: Row) -> LoggedTurn:
    turn_id, session, epoch, at, setup, memory, *documents, erased, prompted, author = row
    reads, request, result, reply, carried = map(unpack, documents)
    return LoggedTurn(
        *(turn_id, session, epoch, datetime.fromisoformat(at), setup, memory, reads, request, result, reply),
        *(bool(erased), bool(prompted), author, tuple(carried or ())),
    )
