"""Erasure: the one thing that rewrites the log. `reach.py` works out what must go."""

from collections.abc import Collection, Sequence

from vault.log.codec import new_id, pack
from vault.log.database import Transaction, in_groups, slots
from vault.log.heads import advance
from vault.log.mentions import drop_mentions, erased_hash, mentions_of
from vault.log.reach import Reach, follow
from vault.log.receipts import Receipt, store_reply
from vault.log.schema import write_meta
from vault.log.targets import Finder, Target
from vault.log.turns import strip_turn


class Erasure:
    """One transaction's worth of erasing. `spaces` ends up naming each space that lost a memory."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self._run = transaction.run
        self._held: set[str] = set()
        self.spaces: set[str] = set()

    def erase(self, find: Finder) -> bool:
        """Whether there was anything to erase."""
        if first := find(self._transaction):
            readers = {
                turn.space for _, turn, _ in mentions_of(self._transaction, first.space, first.memories)
            }
            self._hold({first.space, *readers})
        # Again: another write may have committed during the wait.
        if first is None or (target := find(self._transaction)) is None:
            return False
        reach = follow(self._transaction, target, self._hold)
        self._delete_sessions(target)
        statement = "DELETE FROM versions WHERE space = ? AND id = ? AND seq = ?"
        self._transaction.run_many(statement, [(target.space, *version) for version in target.versions])
        for space, ids in reach.gone.items():
            if ids or space == target.space:
                self._delete(space, sorted(ids))
        self._scrub(reach)
        if target.document:
            self._run("DELETE FROM documents WHERE space = ? AND source = ?", target.space, target.document)
        if target.whole:
            # The space's row stays, so that its numbers never repeat, as do its receipts and hashes.
            self._run("DELETE FROM events WHERE space = ?", target.space)
            self._run("DELETE FROM documents WHERE space = ?", target.space)
            self._run("UPDATE spaces SET rebuilt = head, digestion = NULL WHERE space = ?", target.space)
        owe_purge(self._transaction)
        return True

    def acknowledge(self, space: str, receipt: Receipt | None, found: bool) -> None:
        """Keep what the delete found, for a retry with the same idempotency key."""
        if receipt is not None:
            store_reply(self._transaction, space, receipt, found)

    def _hold(self, spaces: Collection[str]) -> None:
        """Keep other writers out. In name order, as they take them."""
        for name in sorted({*spaces} - self._held):
            self._run("UPDATE spaces SET head = head WHERE space = ?", name)
        self._held.update(spaces)

    def _delete_sessions(self, target: Target) -> None:
        drop_mentions(self._transaction, target.space, target.sessions)
        where = "WHERE space = ? AND session = ?"
        for session in target.sessions:
            statement = f"DELETE FROM prompts WHERE space = ? AND seq IN (SELECT seq FROM turns {where})"
            self._run(statement, target.space, target.space, session)
            self._run(f"DELETE FROM turns {where}", target.space, session)
            self._run(f"DELETE FROM sessions {where}", target.space, session)

    def _delete(self, space: str, ids: Sequence[str]) -> None:
        seq = advance(self._transaction, space)[space].seq
        live: list[str | None] = []
        for group in in_groups(ids):
            statement = f"DELETE FROM memories WHERE space = ? AND id IN ({slots(group)})"
            rows = self._run(f"{statement} RETURNING retired, import_key", space, *group)
            live += [import_key for retired, import_key in rows if retired is None]
            self._run(f"DELETE FROM versions WHERE space = ? AND id IN ({slots(group)})", space, *group)
            self._run(f"DELETE FROM mentions WHERE space = ? AND memory IN ({slots(group)})", space, *group)
        statement = "DELETE FROM documents WHERE space = ? AND import_key = ?"
        self._transaction.run_many(statement, [(space, key) for key in live if key])
        self._run("INSERT INTO events VALUES (?, ?, 'remove', ?)", space, seq, pack(ids))
        statement = "UPDATE spaces SET changed = head, erased = head, memories = memories - ? WHERE space = ?"
        self._run(statement, len(live), space)
        self.spaces.add(space)

    def _scrub(self, reach: Reach) -> None:
        run_many = self._transaction.run_many
        for turn in reach.stripped:
            strip_turn(self._transaction, turn.space, turn.seq, with_request=turn in reach.unsaid)
        run_many(
            "UPDATE turns SET trace = ? WHERE space = ? AND seq = ?",
            [(pack(trace), turn.space, turn.seq) for turn, trace in reach.trimmed.items()],
        )
        resent, sessions = sorted(reach.resent), sorted(reach.sessions)
        run_many("DELETE FROM mentions WHERE space = ? AND memory = ?", resent)
        statement = "INSERT INTO marks VALUES (?, ?, '') ON CONFLICT DO NOTHING"
        run_many(statement, [(space, erased_hash(key)) for space, key in resent])
        run_many(
            "UPDATE sessions SET state = NULL, epoch = epoch + 1 WHERE space = ? AND session = ?", sessions
        )
        readers = {space for space, _ in sessions} - self.spaces
        for space in sorted(readers):
            self._run("UPDATE spaces SET head = head + 1, erased = head + 1 WHERE space = ?", space)
        for space in sorted(readers | self.spaces):
            # History that a caller sent word for word may quote the text anywhere.
            self._run("DELETE FROM prompts WHERE space = ? AND verbatim = 1", space)


def owe_purge(transaction: Transaction) -> None:
    """Note that the files hold deleted text, until `Log.purge` has cleared them."""
    write_meta(transaction, "purge_due", new_id("erasure"))
