"""Reading memories, and the events that remove, amend or link them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from vault.log import versions
from vault.log.codec import MEMORY_COLUMNS, unpack, unpack_memory, unpack_passages
from vault.log.database import Database, Row, Sql, in_groups, slots
from vault.records import Episode, Link, Memory, Version

Position = tuple[int, int]
"""A memory's place in its space: the write's sequence number, and its part within that write."""

_START: Position = (0, 0)
_END: Position = (2**62, 0)
_PAGE = 1000
_LISTED = f"seq, part, setup, source, import_key, {MEMORY_COLUMNS}"
_EPISODE = f"id, seq, part, {versions.CONTENT}"


@dataclass(frozen=True, slots=True)
class Listed:
    """A memory with the log's notes on it. `source` and `import_key` are hashes."""

    position: Position
    setup: str
    source: str | None
    import_key: str | None
    memory: Memory


@dataclass(frozen=True, slots=True)
class Logged:
    """An episode, with the setup that chunked it and the embedder that made its vectors."""

    position: Position
    setup: str
    embedder: str
    episode: Episode


@dataclass(frozen=True, slots=True)
class MemoryEvents:
    """What some writes did besides adding. Each of `amended` has the write that last reworded it, or 0.
    `links` are by write, without those that a later rewording made void."""

    removed: list[str]
    amended: dict[str, int]
    links: dict[int, list[Link]]

    @property
    def reworded(self) -> list[str]:
        return [memory_id for memory_id, seq in self.amended.items() if seq]


class Memories:
    """A retired memory (an old value of a fact, a replaced passage) is kept for replay and never listed."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, space: str, memory_id: str) -> Memory | None:
        found = self._listed("id = ?", space, memory_id)
        return found[0].memory if found else None

    def page(
        self,
        space: str,
        after: Position | None,
        limit: int,
        *,
        session: str | None = None,
        back: bool = False,
    ) -> list[Listed]:
        """Live memories, facts among them, that follow `after` in log order or, with `back`, precede it."""
        sign, order, edge = ("<", "DESC", _END) if back else (">", "ASC", _START)
        within, params = ("", ()) if session is None else ("session = ? AND", (session,))
        condition = f"{within} (seq, part) {sign} (?, ?) ORDER BY seq {order}, part {order} LIMIT ?"
        return self._listed(condition, space, *params, *(after or edge), limit)

    def places(self, space: str, ids: Sequence[str]) -> list[Listed]:
        """Those of these memories that are live, in the order given."""
        groups = (self._listed(f"id IN ({slots(group)})", space, *group) for group in in_groups(ids))
        found = {row.memory.id: row for rows in groups for row in rows}
        return [found[memory_id] for memory_id in ids if memory_id in found]

    def earlier(self, space: str, ids: Sequence[str]) -> list[Version]:
        return versions.earlier(self._database, space, ids)

    def facts(self, space: str) -> list[Memory]:
        return [row.memory for row in self._listed("role = 'fact' ORDER BY seq, part", space)]

    def of_source(self, space: str, source: str) -> list[Memory]:
        rows = sorted(self._listed("source = ?", space, source), key=lambda row: row.position)
        return [row.memory for row in rows]

    def documents(self, space: str) -> dict[str, list[str]]:
        """The import keys that each document holds."""
        held: dict[str, list[str]] = {}
        statement = "SELECT source, import_key FROM documents WHERE space = ? ORDER BY source, import_key"
        for source, key in self._database.run(statement, space):
            held.setdefault(source, []).append(key)
        return held

    def known_keys(self, space: str, keys: Sequence[str]) -> set[str]:
        return known_keys(self._database, space, keys)

    def known_ids(self, space: str, ids: Sequence[str]) -> set[str]:
        return known_ids(self._database, space, ids)

    def episode(self, space: str, memory_id: str, seq: int | None = None) -> Logged | None:
        """As it is, or as it was after write `seq`. With 0, as it was first stored."""
        return next(iter(self.episodes(space, [memory_id], _END[0] if seq is None else seq)), None)

    def episodes(self, space: str, ids: Sequence[str], seq: int) -> list[Logged]:
        statement = f"SELECT {_EPISODE} FROM memories WHERE space = ? AND id IN"
        groups = (
            self._database.run(f"{statement} ({slots(group)})", space, *group) for group in in_groups(ids)
        )
        return self._as_of(space, [row for rows in groups for row in rows], seq)

    def added(self, space: str, after: int, upto: int) -> Iterator[list[Logged]]:
        """Pages of what the writes in (after, upto] added, as it stood at `upto`, in log order."""
        position: Position = (after + 1, -1)
        while True:
            rows = self._database.run(
                f"SELECT {_EPISODE} FROM memories WHERE space = ? AND (seq, part) > (?, ?) AND seq <= ? "
                f"AND (retired IS NULL OR retired > ?) ORDER BY seq, part LIMIT {_PAGE}",
                *(space, *position, upto, upto),
            )
            if rows:
                yield self._as_of(space, rows, upto)
            if len(rows) < _PAGE:
                return
            position = rows[-1][1:3]

    def events(self, space: str, after: int, upto: int) -> MemoryEvents:
        """Of the writes in (after, upto]."""
        rows = self._database.run(
            "SELECT seq, kind, body FROM events WHERE space = ? AND seq > ? AND seq <= ? ORDER BY seq",
            *(space, after, upto),
        )
        removed = [memory_id for _, kind, body in rows if kind == "remove" for memory_id in unpack(body)]
        amended: dict[str, int] = {}
        for seq, kind, body in rows:
            for memory_id, reworded in unpack(body) if kind == "amend" else ():
                amended[memory_id] = seq if reworded else amended.get(memory_id, 0)
        links = {
            seq: [Link(*link) for link in unpack(body) if all(amended.get(end, 0) < seq for end in link[1:])]
            for seq, kind, body in rows
            if kind == "link"
        }
        return MemoryEvents(removed, amended, links)

    def links(self, space: str) -> list[Link]:
        """Every link whose two ends are live."""
        links = [link for batch in self.events(space, 0, _END[0]).links.values() for link in batch]
        ends = sorted({end for link in links for end in (link.newer, link.older)})
        live = _known(self._database, space, "id", ends, "AND retired IS NULL")
        return [link for link in links if link.newer in live and link.older in live]

    def _as_of(self, space: str, rows: Sequence[Row], seq: int) -> list[Logged]:
        """The versions are read after the rows, so that an amendment in between does no harm."""
        then = versions.as_of(self._database, space, [row[0] for row in rows], seq)
        return [_logged((*row[1:3], *then.get(row[0], row[3:]))) for row in rows]

    def _listed(self, condition: str, *params: Any) -> list[Listed]:
        statement = f"SELECT {_LISTED} FROM memories WHERE space = ? AND retired IS NULL AND {condition}"
        return [
            Listed(row[:2], row[2], row[3], row[4], unpack_memory(row[5:]))
            for row in self._database.run(statement, *params)
        ]


def known_keys(sql: Sql, space: str, keys: Sequence[str]) -> set[str]:
    return _known(sql, space, "import_key", keys, "AND retired IS NULL")


def known_ids(sql: Sql, space: str, ids: Sequence[str]) -> set[str]:
    return _known(sql, space, "id", ids, "")


def _known(sql: Sql, space: str, column: str, values: Sequence[str], condition: str) -> set[str]:
    return {
        value
        for group in in_groups(values)
        for (value,) in sql.run(
            f"SELECT {column} FROM memories WHERE space = ? AND {column} IN ({slots(group)}) {condition}",
            *(space, *group),
        )
    }


def _logged(row: Row) -> Logged:
    return Logged(row[:2], row[2], row[3], Episode(unpack_memory(row[6:]), unpack_passages(row[4], row[5])))
