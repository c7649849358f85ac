"""Listing sessions: those that took turns, and those that exist only as memories, such as imported chats."""

from vault.log.database import Sql

_SAID = "SELECT session, at FROM memories WHERE space = ? AND session IS NOT NULL AND retired IS NULL"
_LAST_TURNS = (
    "SELECT turns.session, at FROM sessions JOIN turns "
    "ON turns.space = sessions.space AND turns.seq = sessions.last_turn WHERE sessions.space = ?"
)
_OWN_TURNS = "SELECT session, at FROM turns WHERE space = ? AND author = ?"


def latest(
    sql: Sql, space: str, author: str | None, until: str, skip: int, limit: int
) -> list[tuple[str, str]]:
    """(session, when it last spoke), from `until` back. With `author`, only that key's turns count."""
    turns, params = (_LAST_TURNS, [space]) if author is None else (_OWN_TURNS, [space, author])
    rows = sql.run(
        f"SELECT session, MAX(at) FROM ({_SAID} UNION ALL {turns}) AS spoken GROUP BY session "
        "HAVING MAX(at) <= ? ORDER BY MAX(at) DESC, session LIMIT ? OFFSET ?",
        *(space, *params, until, limit, skip),
    )
    return [(session, at) for session, at in rows]


def first_memory(sql: Sql, space: str, session: str) -> str | None:
    statement = (
        "SELECT id FROM memories WHERE space = ? AND session = ? AND retired IS NULL "
        "ORDER BY at, seq, part LIMIT 1"
    )
    return next((memory_id for (memory_id,) in sql.run(statement, space, session)), None)


def first_turn(sql: Sql, space: str, session: str, author: str | None) -> str | None:
    """The first whose words have not been erased."""
    within, params = ("", ()) if author is None else ("AND author = ?", (author,))
    statement = (
        f"SELECT id FROM turns WHERE space = ? AND session = ? {within} AND request IS NOT NULL "
        "ORDER BY seq LIMIT 1"
    )
    return next((turn_id for (turn_id,) in sql.run(statement, space, session, *params)), None)
