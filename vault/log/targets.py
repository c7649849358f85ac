"""What a delete names. Each function gives None where the space holds no such thing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from vault.log.database import Sql
from vault.log.documents import held_alone, import_keys


@dataclass(frozen=True, slots=True)
class Target:
    """Memories, retired ones among them, and sessions with all their turns. `whole` is the entire space.

    `versions` are (id, seq) of earlier versions that go although their memory stays.
    `document` is a source that lets go of all its passages, also of those that stay.
    """

    space: str
    memories: tuple[str, ...] = ()
    sessions: tuple[str, ...] = ()
    whole: bool = False
    versions: tuple[tuple[str, int], ...] = ()
    document: str | None = None


Finder = Callable[[Sql], Target | None]
"""One of these functions, with all but its last argument given. Erasure calls it in its transaction."""


def memory(space: str, memory_id: str, sql: Sql) -> Target | None:
    """With the retired versions of its fact or document."""
    sources = _column(sql, "SELECT source FROM memories WHERE space = ? AND id = ?", space, memory_id)
    if not sources:
        return None
    statement = "SELECT id FROM memories WHERE space = ? AND source = ? AND retired IS NOT NULL AND id <> ?"
    return Target(space, (*_column(sql, statement, space, sources[0], memory_id), memory_id))


def source(space: str, source: str, sql: Sql) -> Target | None:
    ids = _column(sql, "SELECT id FROM memories WHERE space = ? AND source = ?", space, source)
    return Target(space, ids) if ids else None


def document(space: str, source: str, sql: Sql) -> Target | None:
    """The passages that no other document holds, and those that it has replaced."""
    if not import_keys(sql, space, source):
        return None
    statement = "SELECT id FROM memories WHERE space = ? AND source = ? AND retired IS NOT NULL"
    ids = (*held_alone(sql, space, source).values(), *_column(sql, statement, space, source))
    return Target(space, ids, document=source)


def session(space: str, session: str, sql: Sql) -> Target | None:
    ids = _column(sql, "SELECT id FROM memories WHERE space = ? AND session = ?", space, session)
    names = _column(sql, "SELECT session FROM sessions WHERE space = ? AND session = ?", space, session)
    said = sql.run("SELECT id, seq FROM versions WHERE space = ? AND session = ?", space, session)
    staying = {memory_id for memory_id, _ in said}.difference(ids)
    versions = tuple(row for row in said if row[0] in staying)
    return Target(space, ids, names, versions=versions) if ids or names or versions else None


def space(space: str, sql: Sql) -> Target | None:
    if not sql.run("SELECT 1 FROM spaces WHERE space = ?", space):
        return None
    ids = _column(sql, "SELECT id FROM memories WHERE space = ?", space)
    return Target(space, ids, _column(sql, "SELECT session FROM sessions WHERE space = ?", space), whole=True)


def _column(sql: Sql, statement: str, *params: Any) -> tuple[str, ...]:
    return tuple(value for (value,) in sql.run(statement, *params))
