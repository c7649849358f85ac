"""Imported documents. Each is a set of import keys, and copies of a file share their passages."""

from collections.abc import Iterator

from vault.log.database import Sql

_PAGE = 200


def import_keys(sql: Sql, space: str, source: str) -> set[str]:
    rows = sql.run("SELECT import_key FROM documents WHERE space = ? AND source = ?", space, source)
    return {key for (key,) in rows}


def listed(sql: Sql, space: str, after: str) -> Iterator[tuple[str, int, str]]:
    """Each source that follows `after`, its number of passages, and the id of one: its own, if it has any."""
    live = "SELECT id FROM memories WHERE space = ? AND retired IS NULL AND"
    while rows := sql.run(
        "SELECT source, COUNT(*), MIN(import_key) FROM documents WHERE space = ? AND source > ? "
        f"GROUP BY source ORDER BY source LIMIT {_PAGE}",
        *(space, after),
    ):
        for source, passages, key in rows:
            own = sql.run(f"{live} source = ? ORDER BY seq DESC, part LIMIT 1", space, source)
            for (memory_id,) in own or sql.run(f"{live} import_key = ? LIMIT 1", space, key):
                yield source, passages, memory_id
        after = rows[-1][0]


def held_alone(sql: Sql, space: str, source: str) -> dict[str, str]:
    """Memory ids by import key, for the passages that no other document holds."""
    return dict(
        sql.run(
            "SELECT own.import_key, memories.id FROM documents own JOIN memories "
            "ON memories.space = own.space AND memories.import_key = own.import_key AND retired IS NULL "
            "WHERE own.space = ? AND own.source = ? AND NOT EXISTS (SELECT 1 FROM documents other "
            "WHERE other.space = own.space AND other.import_key = own.import_key "
            "AND other.source <> own.source)",
            *(space, source),
        )
    )
