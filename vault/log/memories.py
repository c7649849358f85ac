"""Reading memories, and the events that remove or link them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from vault.log.codec import MEMORY_COLUMNS, unpack, unpack_memory, unpack_passages
from vault.log.database import Database, Row, Sql, in_groups, slots
from vault.records import Episode, Link, Memory

Position = tuple[int, int]
"""A memory's place in its space: the write's sequence number, and its part within that write."""

_START: Position = (0, 0)
_END: Position = (2**62, 0)
_PAGE = 1000
_LISTED = f"seq, part, setup, source, import_key, {MEMORY_COLUMNS}"
_EPISODE = f"seq, part, setup, embedder, spans, vectors, {MEMORY_COLUMNS}"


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

    def episode(self, space: str, memory_id: str) -> Logged | None:
        statement = f"SELECT {_EPISODE} FROM memories WHERE space = ? AND id = ?"
        rows = self._database.run(statement, space, memory_id)
        return _logged(rows[0]) if rows else None

    def added(self, space: str, after: int, upto: int) -> Iterator[list[Logged]]:
        """Pages of what the writes in (after, upto] added and was still live at `upto`, in log order."""
        position: Position = (after + 1, -1)
        while True:
            rows = self._database.run(
                f"SELECT {_EPISODE} FROM memories WHERE space = ? AND (seq, part) > (?, ?) AND seq <= ? "
                f"AND (retired IS NULL OR retired > ?) ORDER BY seq, part LIMIT {_PAGE}",
                *(space, *position, upto, upto),
            )
            if rows:
                yield [_logged(row) for row in rows]
            if len(rows) < _PAGE:
                return
            position = rows[-1][:2]

    def events(self, space: str, after: int, upto: int) -> tuple[list[str], dict[int, list[Link]]]:
        """The ids that the writes in (after, upto] retired or erased, and their links by write."""
        rows = self._database.run(
            "SELECT seq, kind, body FROM events WHERE space = ? AND seq > ? AND seq <= ? ORDER BY seq",
            *(space, after, upto),
        )
        removed = [memory_id for _, kind, body in rows if kind == "remove" for memory_id in unpack(body)]
        links = {seq: [Link(*link) for link in unpack(body)] for seq, kind, body in rows if kind == "link"}
        return removed, links

    def links(self, space: str) -> list[Link]:
        """Every link whose two ends are live."""
        links = [link for batch in self.events(space, 0, _END[0])[1].values() for link in batch]
        ends = sorted({end for link in links for end in (link.newer, link.older)})
        live = _known(self._database, space, "id", ends, "AND retired IS NULL")
        return [link for link in links if link.newer in live and link.older in live]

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
