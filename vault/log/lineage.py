"""The part of `mentions` that an export carries: enough for a delete to reach the remembered LLM replies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from vault.log.database import Sql, Transaction

TURN_LIMIT = 2**40
"""Restored turns are numbered this much lower, so they come before any that their session takes next."""

_OWN = "FROM mentions WHERE space = ? AND reader = ?"
# A replaced passage or value is not exported, so a live memory of its document or fact stands in for it.
_HEIRS = (
    "SELECT id, heir FROM memories LEFT JOIN (SELECT source, MIN(id) AS heir FROM memories WHERE space = ? "
    "AND source IS NOT NULL AND retired IS NULL GROUP BY source) AS live USING (source) "
    "WHERE space = ? AND retired IS NOT NULL"
)


@dataclass(frozen=True, slots=True)
class Mention:
    """From this turn on, the session's LLM replies may hold the words of `memory`, an id or a text key."""

    session: str
    turn: int
    memory: str
    kind: Literal["used", "reply"]


def read(sql: Sql, space: str) -> Iterator[Mention]:
    """Each memory's first use in each session, up to that session's last remembered reply."""
    statement = f"SELECT session, MAX(seq) {_OWN} AND kind = 'reply' GROUP BY session ORDER BY session"
    sessions = sql.run(statement, space, space)
    heirs: dict[str, str | None] = dict(sql.run(_HEIRS, space, space)) if sessions else {}
    for session, last in sessions:
        rows = sql.run(
            f"SELECT seq, memory, kind {_OWN} AND session = ? AND seq <= ? AND kind <> 'recalled' UNION ALL "
            "SELECT seq, id, 'used' FROM memories WHERE space = ? AND session = ? AND seq <= ?",
            *(space, space, session, last, space, session, last),
        )
        first: dict[str, Mention] = {}
        for turn, named, kind in sorted(rows):
            if memory := heirs.get(named, named):
                first.setdefault(memory, Mention(session, turn, memory, kind))
        yield from first.values()


def restore(transaction: Transaction, space: str, mentions: Sequence[Mention]) -> None:
    """Each session gets a row, since deleting a session or a space finds their mentions by that."""
    transaction.run_many(
        "INSERT INTO mentions VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        [(space, each.memory, space, each.session, each.turn - TURN_LIMIT, each.kind) for each in mentions],
    )
    transaction.run_many(
        "INSERT INTO sessions (space, session, epoch, last_turn) VALUES (?, ?, 0, 0) ON CONFLICT DO NOTHING",
        [(space, session) for session in sorted({each.session for each in mentions})],
    )
