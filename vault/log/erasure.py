"""Erasure: the one thing that rewrites the log. It follows a memory's words to wherever they went."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from vault.log.codec import new_id, pack, unpack
from vault.log.database import Transaction, in_groups, slots
from vault.log.heads import advance
from vault.log.receipts import Receipt, store_reply
from vault.log.schema import write_meta

_KEPT_OF_RESULT = ("outcome", "recall_calls", "gate", "timings_ms")
_CARRIED_IN_TRACE = ("fields", "steps")


class Erasure:
    """One transaction's worth of erasing. `spaces` ends up naming each space that lost a memory."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self._run = transaction.run
        self.spaces: set[str] = set()

    def memory(self, space: str, memory_id: str) -> bool:
        """Erase a memory, with the retired versions of its fact or document."""
        rows = self._find("SELECT source FROM memories WHERE space = ? AND id = ?", space, memory_id)
        if rows:
            statement = "SELECT id FROM memories WHERE space = ? AND source = ? AND retired IS NOT NULL"
            self._spread(space, {memory_id, *self._column(statement, space, rows[0])})
        return bool(rows)

    def source(self, space: str, source: str) -> bool:
        ids = self._find("SELECT id FROM memories WHERE space = ? AND source = ?", space, source)
        if ids:
            self._spread(space, set(ids))
        return bool(ids)

    def session(self, space: str, session: str) -> bool:
        where = "WHERE space = ? AND session = ?"
        both = f"SELECT id FROM memories {where} UNION ALL SELECT id FROM turns {where}"
        if rows := self._find(both, space, session, space, session):
            self._run(f"DELETE FROM turns {where}", space, session)
            self._run(f"DELETE FROM sessions {where}", space, session)
            self._spread(space, set(self._column(f"SELECT id FROM memories {where}", space, session)))
        return bool(rows)

    def space(self, space: str) -> bool:
        """The space's row stays, so that its numbers never repeat, and so do its receipts and marks."""
        if rows := self._find("SELECT head FROM spaces WHERE space = ?", space):
            for table in ("turns", "sessions"):
                self._run(f"DELETE FROM {table} WHERE space = ?", space)
            self._spread(space, set(self._column("SELECT id FROM memories WHERE space = ?", space)))
            for table in ("events", "readers"):
                self._run(f"DELETE FROM {table} WHERE space = ?", space)
            self._run("UPDATE spaces SET rebuilt = head, digestion = NULL WHERE space = ?", space)
        return bool(rows)

    def acknowledge(self, space: str, receipt: Receipt | None, found: bool) -> None:
        """Keep what the delete found, for a retry with the same idempotency key."""
        if receipt is not None:
            store_reply(self._transaction, space, receipt, found)

    def _find(self, statement: str, space: str, *params: str) -> list[Any]:
        """Hold the space and its readers against other writers, then look."""
        self._hold(space)
        return self._column(statement, space, *params)

    def _hold(self, space: str) -> list[str]:
        statement = "SELECT reader FROM readers WHERE space = ?"
        for name in sorted({space, *self._column(statement, space)}):
            self._run("UPDATE spaces SET head = head WHERE space = ?", name)
        return self._column(statement, space)  # again: a first reader may have committed during the wait

    def _spread(self, space: str, ids: set[str]) -> None:
        """Erase memories, then the LLM replies that drew on them, and so on."""
        pending: dict[str, set[str]] = defaultdict(set, {space: ids})
        while pending:
            owner, gone = pending.popitem()
            readers = self._hold(owner)
            self._delete(owner, sorted(gone))
            for reader in (owner, *readers):
                if replies := self._scrub_turns(reader, gone, own=reader == owner):
                    pending[reader] |= replies
        write_meta(self._transaction, "purge_due", new_id("erasure"))

    def _delete(self, space: str, ids: list[str]) -> None:
        seq = advance(self._transaction, space)[space].seq
        live: list[str | None] = []
        for group in in_groups(ids):
            statement = f"DELETE FROM memories WHERE space = ? AND id IN ({slots(group)})"
            rows = self._run(f"{statement} RETURNING retired, import_key", space, *group)
            live += [import_key for retired, import_key in rows if retired is None]
        statement = "DELETE FROM documents WHERE space = ? AND import_key = ?"
        self._transaction.run_many(statement, [(space, key) for key in live if key])
        self._run("INSERT INTO events VALUES (?, ?, 'remove', ?)", space, seq, pack(ids))
        statement = "UPDATE spaces SET changed = head, erased = head, memories = memories - ? WHERE space = ?"
        self._run(statement, len(live), space)
        self.spaces.add(space)

    def _scrub_turns(self, space: str, gone: Collection[str], *, own: bool) -> set[str]:
        """Strip the turns that hold words of `gone`, and return the ids of their LLM replies."""
        reached: set[str] = set()
        replies: set[str] = set()
        for seq, session, told, reply, touched, prompted in self._run(
            "SELECT seq, session, memory, reply_memory, touched, "
            "EXISTS (SELECT 1 FROM prompts WHERE prompts.space = turns.space AND prompts.seq = turns.seq) "
            "OR reply IS NOT NULL FROM turns WHERE space = ? ORDER BY seq",
            space,
        ):
            direct = any(memory_id in gone for memory_id in (told, reply, *touched.split()))
            # An LLM is sent the session's history, so any later reply may repeat what was said.
            if direct or (prompted and session in reached):
                self._strip(space, seq, with_request=told in gone)
                reached.add(session)
                replies |= {reply} - {None}
            elif session in reached:
                self._drop_carried_words(space, seq)
        statement = "UPDATE sessions SET state = NULL, epoch = epoch + 1 WHERE space = ? AND session = ?"
        self._transaction.run_many(statement, [(space, session) for session in sorted(reached)])
        if own or reached:
            # A client resends its history under any session, so every stored prompt may quote the text.
            self._run("DELETE FROM prompts WHERE space = ?", space)
        if reached and not own:
            self._run("UPDATE spaces SET head = head + 1, erased = head + 1 WHERE space = ?", space)
        return replies.difference(gone)

    def _strip(self, space: str, seq: int, *, with_request: bool) -> None:
        result = unpack(self._column("SELECT result FROM turns WHERE space = ? AND seq = ?", space, seq)[0])
        # The hash goes too: it would confirm a guess at the text.
        kept = {key: result[key] for key in _KEPT_OF_RESULT} | {"trace_hash": ""}
        self._run(
            f"UPDATE turns SET {'request = NULL,' if with_request else ''} erased = 1, result = ?, "
            "trace = ?, reply = NULL, reply_memory = NULL, touched = '' WHERE space = ? AND seq = ?",
            *(pack(kept), pack({}), space, seq),
        )

    def _drop_carried_words(self, space: str, seq: int) -> None:
        """A session's field carries names into later traces, and into refusals, even of one part."""
        statement = "SELECT result, trace FROM turns WHERE space = ? AND seq = ?"
        result, trace = map(unpack, self._run(statement, space, seq)[0])
        kept = {key: value for key, value in trace.items() if key not in _CARRIED_IN_TRACE}
        refuses = result["outcome"] == "refused" or any(part["reason"] for part in trace.get("support", ()))
        if refuses and "surface" in result:
            self._strip(space, seq, with_request=False)
        elif len(kept) < len(trace):
            self._run("UPDATE turns SET trace = ? WHERE space = ? AND seq = ?", pack(kept), space, seq)

    def _column(self, statement: str, *params: Any) -> list[Any]:
        return [row[0] for row in self._run(statement, *params)]
