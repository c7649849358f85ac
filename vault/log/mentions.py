"""Mentions: an index from a memory to the turns that may hold its words, so that erasure need not search.

A row's `space` is the memory's and its `reader` the turn's. A message that a client resent to an LLM has no
id, and is mentioned by its `text_key`.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from vault.log.codec import digest, unpack
from vault.log.database import Sql, Transaction, in_groups, slots
from vault.log.traces import named, operands

MentionKind = Literal["recalled", "used", "reply"]
"""The memory stands only in the trace; or in the request, the reply or the prompt; or it is the reply."""

_GREETING_WORDS = 3


@dataclass(frozen=True, slots=True)
class Place:
    """Where a turn stands in the log."""

    space: str
    session: str
    seq: int


def text_key(text: str) -> str | None:
    """None for a message so short that unrelated chats are likely to share it."""
    words = text.split(maxsplit=_GREETING_WORDS)
    return f"text:{digest(text.strip())}" if len(words) > _GREETING_WORDS or len(text) > 24 else None


def erased_hash(key: str) -> str:
    """The hash that says that the message with this `text_key` has been erased."""
    return f"erased:{key}"


def used_by(
    result: Mapping[str, Any], trace: Mapping[str, Any], prompted: bool
) -> set[tuple[str | None, str]]:
    """The memories that a turn cited, put in a prompt or worked an answer out from."""
    shown = {*named(result.get("citations")), *named(trace.get("briefing") if prompted else None)}
    return shown | {(None, each) for each in operands(result, trace) - {each for _, each in shown}}


def placed(memories: Collection[tuple[str | None, str]], reads: Collection[str]) -> set[tuple[str, str]]:
    """(space, id) of each. One whose space is never stated may be in any that the turn read."""
    known = {(space, memory_id) for space, memory_id in memories if space}
    ids = {memory_id for _, memory_id in known}
    return known | {
        (space, memory_id) for _, memory_id in memories if memory_id not in ids for space in reads
    }


def add_mentions(transaction: Transaction, turn: Place, kinds: Mapping[tuple[str, str], MentionKind]) -> None:
    transaction.run_many(
        "INSERT INTO mentions VALUES (?, ?, ?, ?, ?, ?)",
        [(*memory, turn.space, turn.session, turn.seq, kind) for memory, kind in sorted(kinds.items())],
    )


def add_resent(transaction: Transaction, turn: Place, keys: Collection[str]) -> None:
    """Only a session's first mention is kept, since erasure takes every LLM reply from there on."""
    known = {
        key
        for group in in_groups(sorted(keys))
        for (key,) in transaction.run(
            f"SELECT memory FROM mentions WHERE space = ? AND memory IN ({slots(group)}) "
            "AND reader = ? AND session = ?",
            *(turn.space, *group, turn.space, turn.session),
        )
    }
    add_mentions(transaction, turn, {(turn.space, key): "used" for key in keys if key not in known})


def mentions_of(sql: Sql, space: str, keys: Iterable[str]) -> list[tuple[str, Place, MentionKind]]:
    return [
        (key, Place(*place), kind)
        for group in in_groups(sorted(keys))
        for key, *place, kind in sql.run(
            "SELECT memory, reader, session, seq, kind FROM mentions "
            f"WHERE space = ? AND memory IN ({slots(group)})",
            *(space, *group),
        )
    ]


def replies_from(sql: Sql, first: Place) -> set[str]:
    """The ids of the LLM replies that a session has had remembered, from this turn on."""
    rows = sql.run(
        "SELECT memory FROM mentions WHERE space = ? AND reader = ? AND session = ? AND seq >= ? "
        "AND kind = 'reply'",
        *(first.space, first.space, first.session, first.seq),
    )
    return {memory_id for (memory_id,) in rows}


def drop_mentions(transaction: Transaction, space: str, sessions: Sequence[str]) -> None:
    """Those that these sessions made. Call it while their rows and turns still say what they read."""
    where = "WHERE space = ? AND session = ?"
    statement = f"SELECT carried FROM sessions {where} UNION SELECT reads FROM turns {where}"
    for session in sessions:
        read = {
            name
            for (names,) in transaction.run(statement, *(space, session) * 2)
            for name in unpack(names) or ()
        }
        transaction.run_many(
            "DELETE FROM mentions WHERE space = ? AND reader = ? AND session = ?",
            [(owner, space, session) for owner in sorted({space, *read})],
        )
