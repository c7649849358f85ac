"""Amending a memory. Its row keeps its id and place, and what the row held moves to `versions`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from vault.log.codec import MEMORY_COLUMNS, pack_memory, pack_passages, unpack_memory
from vault.log.database import Row, Sql, StaleWriteError, Transaction, in_groups, slots
from vault.records import Episode, Memory, Version

CONTENT = f"setup, embedder, spans, vectors, {MEMORY_COLUMNS}"
"""The columns that a version keeps."""
_SAID = ("text", "speaker", "role", "title", "at")
_INSERT = f"INSERT INTO versions (space, seq, replaced_at, {CONTENT})"


@dataclass(frozen=True, slots=True)
class Amendment:
    """`episode` is to take the place of `before`. `setup` chunked it, and `embedder` made its vectors."""

    before: Memory
    episode: Episode
    setup: str
    embedder: str

    @property
    def changes(self) -> bool:
        return pack_memory(self.before) != pack_memory(self.episode.memory)

    @property
    def rewords(self) -> bool:
        """Whether the memory says something else afterwards, so that its links are void."""
        old, new = self.before, self.episode.memory
        return any(getattr(old, name) != getattr(new, name) for name in _SAID)


def amend(transaction: Transaction, space: str, seq: int, amendment: Amendment) -> None:
    memory, columns = amendment.episode.memory, CONTENT.split(", ")
    where = "WHERE space = ? AND id = ? AND retired IS NULL"
    replaced = transaction.run(
        f"{_INSERT} SELECT space, ?, ?, {CONTENT} FROM memories {where} RETURNING {MEMORY_COLUMNS}",
        *(seq, datetime.now(UTC).isoformat(), space, memory.id),
    )
    if [pack_memory(unpack_memory(row)) for row in replaced] != [pack_memory(amendment.before)]:
        raise StaleWriteError("another write changed this memory meanwhile")
    transaction.run(
        f"UPDATE memories SET ({CONTENT}) = ({slots(columns)}) {where}",
        *(amendment.setup, amendment.embedder, *pack_passages(amendment.episode.passages)),
        *(*pack_memory(memory), space, memory.id),
    )


def restore(transaction: Transaction, space: str, versions: Sequence[Version]) -> None:
    """Versions from an export, oldest first. They are numbered below any write, so no replay needs their
    vectors."""
    transaction.run_many(
        f"{_INSERT} VALUES (?, ?, ?, {slots(CONTENT.split())})",
        [
            (space, seq, (each.replaced_at or each.at).isoformat(), "", "", b"", b"", *pack_memory(each))
            for seq, each in enumerate(versions, -len(versions))
        ],
    )


def earlier(sql: Sql, space: str, ids: Sequence[str]) -> list[Version]:
    """What these memories were before. Each one's versions come oldest first."""
    return [
        Version.of(unpack_memory(row[1:]), datetime.fromisoformat(row[0]))
        for group in in_groups(ids)
        for row in sql.run(
            f"SELECT replaced_at, {MEMORY_COLUMNS} FROM versions "
            f"WHERE space = ? AND id IN ({slots(group)}) ORDER BY id, seq",
            *(space, *group),
        )
    ]


def as_of(sql: Sql, space: str, ids: Sequence[str], seq: int) -> dict[str, Row]:
    """The `CONTENT` after write `seq` of those memories that have been amended since."""
    return {
        row[0]: row[1:]
        for group in in_groups(ids)
        for row in sql.run(
            f"SELECT id, {CONTENT} FROM versions WHERE space = ? AND id IN ({slots(group)}) AND seq = "
            "(SELECT MIN(seq) FROM versions AS v "
            "WHERE v.space = versions.space AND v.id = versions.id AND v.seq > ?)",
            *(space, *group, seq),
        )
    }
