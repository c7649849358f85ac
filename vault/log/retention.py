"""Dropping old turns and prompts. Memories stay, and so does the way from one to the replies it shaped."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from vault.log.codec import first_id, unpack
from vault.log.database import Transaction, slots
from vault.log.erasure import owe_purge
from vault.log.log import Log
from vault.log.mentions import Place, replies_from

_PER_STEP = 200
_OLD = "SELECT seq FROM turns WHERE space = ? AND id < ?"


def expire_turns(log: Log, before: datetime) -> Iterator[int]:
    """Those taken before a time by the server's clock. Yields how many each short transaction dropped."""
    for space in _spaces(log, "turns"):
        while rows := log.database.run(
            f"{_OLD} ORDER BY id LIMIT {_PER_STEP}", space, first_id("turn", before)
        ):
            drop_turns(log, space, [seq for (seq,) in rows])
            yield len(rows)


def expire_prompts(log: Log, before: datetime) -> Iterator[int]:
    statement = (
        "SELECT seq FROM prompts WHERE space = ? AND (SELECT id FROM turns WHERE turns.space = prompts.space "
        f"AND turns.seq = prompts.seq) < ? ORDER BY seq LIMIT {_PER_STEP}"
    )
    for space in _spaces(log, "prompts"):
        while rows := log.database.run(statement, space, first_id("turn", before)):
            with log.database.transaction() as transaction:
                transaction.run_many(
                    "DELETE FROM prompts WHERE space = ? AND seq = ?", [(space, *r) for r in rows]
                )
                owe_purge(transaction)
            log.purge()
            yield len(rows)


def drop_turns(log: Log, space: str, seqs: Sequence[int]) -> None:
    """They must be the oldest of their sessions."""
    where = f"WHERE space = ? AND seq IN ({slots(seqs)})"
    with log.database.transaction() as transaction:
        transaction.run("UPDATE spaces SET head = head WHERE space = ?", space)
        transaction.run(f"DELETE FROM prompts {where}", space, *seqs)
        rows = sorted(
            transaction.run(f"DELETE FROM turns {where} RETURNING seq, session, epoch, reads", space, *seqs)
        )
        for session in sorted({row[1] for row in rows}):
            own = [row for row in rows if row[1] == session]
            read = {name for *_, reads in own for name in unpack(reads)}
            _shorten_session(transaction, Place(space, session, own[-1][0]), own[-1][2], read)
        owe_purge(transaction)
    log.purge()


def _shorten_session(transaction: Transaction, last: Place, epoch: int, read: set[str]) -> None:
    """Erasure needs a session's first use of each memory for as long as a later turn or reply is left."""
    run, session, where = transaction.run, (last.space, last.session), "WHERE space = ? AND session = ?"
    for (carried,) in run(
        f"UPDATE sessions SET expired_epoch = ? {where} RETURNING carried", epoch, *session
    ):
        read = read.union(unpack(carried) or ())
    unneeded = (
        "kind = 'recalled' OR (kind = 'used' AND EXISTS (SELECT 1 FROM mentions AS first WHERE "
        "(first.space, first.memory, first.reader, first.session) = (mentions.space, mentions.memory, "
        "mentions.reader, mentions.session) AND first.seq < mentions.seq AND first.kind = 'used'))"
    )
    if not run(f"SELECT 1 FROM turns {where} LIMIT 1", *session):
        if replies_from(transaction, Place(*session, 0)):
            run(f"UPDATE sessions SET state = NULL, epoch = epoch + 1 {where}", *session)
        else:
            run(f"DELETE FROM sessions {where}", *session)
            unneeded = "TRUE"
    transaction.run_many(
        f"DELETE FROM mentions WHERE space = ? AND reader = ? AND session = ? AND seq <= ? AND ({unneeded})",
        [(owner, *session, last.seq) for owner in sorted(read)],
    )


def _spaces(log: Log, table: str) -> list[str]:
    statement = f"SELECT space FROM spaces WHERE EXISTS (SELECT 1 FROM {table} WHERE space = spaces.space)"
    return [space for (space,) in log.database.run(statement)]
