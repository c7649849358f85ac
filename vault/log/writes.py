"""One write to a space: a transaction with one sequence number."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from vault.log import lineage, versions
from vault.log.codec import MEMORY_COLUMNS, pack, pack_memory, pack_passages
from vault.log.database import Row, StaleWriteError, Transaction, in_groups, slots
from vault.log.heads import advance
from vault.log.memories import known_ids, known_keys
from vault.log.mentions import (
    MentionKind,
    Place,
    add_mentions,
    add_resent,
    erased_hash,
    placed,
    text_key,
    used_by,
)
from vault.log.message_hashes import read_hashes
from vault.log.receipts import Receipt, store_reply
from vault.log.traces import named
from vault.log.turns import Json, LoggedTurn, Session, read_session, strip_turn
from vault.records import Episode, Link, Version


@dataclass(frozen=True, slots=True)
class Addition:
    """`source` groups the versions of one document or fact. It and `import_key` are hashes."""

    episode: Episode
    setup: str
    embedder: str
    source: str | None = None
    import_key: str | None = None


class Write:
    def __init__(self, transaction: Transaction, space: str, reading: Collection[str]) -> None:
        self._transaction = transaction
        self._space = space
        self._heads = advance(transaction, space, holding=reading)
        self.seq = self._heads[space].seq

    def add(self, additions: Sequence[Addition], links: Sequence[Link], digestion: bytes | None) -> None:
        """Store memories, with what consolidation made of them. At most once a write."""
        if not additions and not links:
            return
        rows = [
            (
                self._space,
                self.seq,
                part,
                new.source,
                new.import_key,
                new.setup,
                new.embedder,
                *_body(new.episode),
            )
            for part, new in enumerate(additions)
        ]
        columns = f"space, seq, part, source, import_key, setup, embedder, spans, vectors, {MEMORY_COLUMNS}"
        values = slots(columns.split(","))
        self._transaction.run_many(f"INSERT INTO memories ({columns}) VALUES ({values})", rows)
        if links:
            self._event("link", [(link.kind, link.newer, link.older) for link in links])
        self._transaction.run(
            "UPDATE spaces SET changed = head, memories = memories + ?, digestion = COALESCE(?, digestion) "
            "WHERE space = ?",
            *(len(rows), digestion, self._space),
        )

    def amend(self, amendments: Sequence[versions.Amendment]) -> None:
        """Give memories new versions. At most once a write."""
        if changing := [each for each in amendments if each.changes]:
            for amendment in changing:
                versions.amend(self._transaction, self._space, self.seq, amendment)
            self._event("amend", [(each.before.id, each.rewords) for each in changing])
            self._transaction.run("UPDATE spaces SET changed = head WHERE space = ?", self._space)

    def restore_versions(self, earlier: Sequence[Version]) -> None:
        versions.restore(self._transaction, self._space, earlier)

    def restore_mentions(self, mentions: Sequence[lineage.Mention]) -> None:
        lineage.restore(self._transaction, self._space, mentions)

    def retire_sources(self, sources: Sequence[str]) -> None:
        self._retire("source", sources)

    def extend_document(self, source: str, keys: Collection[str]) -> None:
        statement = "INSERT INTO documents VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
        self._transaction.run_many(statement, [(self._space, source, key) for key in keys])

    def set_document(self, source: str, keys: Collection[str]) -> int:
        """State the import keys that a document now has. Returns how many passages that retired.

        A passage is stored once however many documents hold it, and is retired when the last one lets go.
        """
        run, run_many, space = self._transaction.run, self._transaction.run_many, self._space
        where = "FROM documents WHERE space = ? AND"
        before = {key for (key,) in run(f"SELECT import_key {where} source = ?", space, source)}
        dropped = sorted(before.difference(keys))
        run_many(f"DELETE {where} source = ? AND import_key = ?", [(space, source, key) for key in dropped])
        self.extend_document(source, {*keys} - before)
        orphans = [key for key in dropped if not run(f"SELECT 1 {where} import_key = ?", space, key)]
        return self._retire("import_key", orphans)

    def expect_keys(self, keys: Sequence[str], known: set[str]) -> None:
        if known_keys(self._transaction, self._space, keys) != known:
            raise StaleWriteError("another write changed these imported messages meanwhile")

    def expect_no_change(self, seq: int) -> None:
        if self._heads[self._space].changed > seq:
            raise StaleWriteError("another write changed this space's memories meanwhile")

    def expect_new_ids(self, ids: Sequence[str]) -> None:
        if known_ids(self._transaction, self._space, ids):
            raise StaleWriteError("another write restored these memories meanwhile")

    def expect_no_erasure(self, reads: Mapping[str, int]) -> None:
        """A turn that read a memory before it was erased must not write its words back afterwards."""
        if any(self._heads[name].erased > seq for name, seq in reads.items()):
            raise StaleWriteError("something was erased while the turn ran")

    def move_session(self, name: str, before: Session, after: Session) -> None:
        if read_session(self._transaction, self._space, name) != before:
            raise StaleWriteError("another turn of this session finished first")
        columns = ("epoch", "last_turn", "state", "author", "carried")
        self._transaction.run(
            f"INSERT INTO sessions (space, session, {', '.join(columns)}) VALUES (?, ?, {slots(columns)}) "
            f"ON CONFLICT (space, session) DO UPDATE SET {', '.join(f'{c} = excluded.{c}' for c in columns)}",
            *(self._space, name, after.epoch, self.seq, after.state, after.author, pack(after.carried)),
        )

    def add_turn(self, turn: LoggedTurn, trace: Json, touched: Collection[tuple[str, str]]) -> None:
        """`touched` is (space, id) of each memory that it recalled, whether or not the trace names it."""
        documents = map(pack, (turn.reads, turn.request, turn.result, trace, turn.carried))
        self._transaction.run(
            "INSERT INTO turns (space, seq, id, session, epoch, at, setup, memory, prompted, author, reads, "
            "request, result, trace, carried) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(self._space, self.seq, turn.id, turn.session, turn.epoch, turn.at.isoformat(), turn.setup),
            *(turn.memory, int(turn.prompted), turn.author, *documents),
        )
        used = used_by(turn.result, trace, turn.prompted) | (
            {(self._space, turn.memory)} if turn.memory else set()
        )
        kinds: dict[tuple[str, str], MentionKind] = dict.fromkeys(
            placed({*touched, *named(trace)}, turn.reads), "recalled"
        )
        kinds |= dict.fromkeys(placed(used, turn.reads), "used")
        add_mentions(self._transaction, Place(self._space, turn.session, self.seq), kinds)

    def add_prompt(self, turn: LoggedTurn, prompt: Json, resent: Collection[str], *, verbatim: bool) -> None:
        """`resent` are the text keys of the user's messages in the history; `verbatim` says that the prompt
        holds their text too. Where one has been erased, the LLM may repeat it, so the reply is not kept."""
        run, space = self._transaction.run, self._space
        run("INSERT INTO prompts VALUES (?, ?, ?, ?)", space, self.seq, pack(prompt), int(verbatim))
        own = text_key(turn.request["text"]) if turn.request else None
        if own and turn.memory:  # told anew
            run("DELETE FROM marks WHERE space = ? AND key = ?", space, erased_hash(own))
        add_resent(self._transaction, Place(space, turn.session, self.seq), resent)
        if erased := read_hashes(self._transaction, space, [*map(erased_hash, resent)]):
            strip_turn(self._transaction, space, self.seq, with_request=erased_hash(own or "") in erased)

    def add_reply(self, turn_id: str, reply: Json, memory_id: str | None) -> bool:
        """Attach an LLM's reply. False if the turn has one, or if an erasure has reached it."""
        rows = self._transaction.run(
            "UPDATE turns SET reply = ?, reply_memory = ?, prompted = 1 WHERE space = ? AND id = ? "
            "AND reply IS NULL AND erased = 0 RETURNING session, seq",
            *(pack(reply), memory_id, self._space, turn_id),
        )
        if rows and memory_id:
            add_mentions(self._transaction, Place(self._space, *rows[0]), {(self._space, memory_id): "reply"})
        return bool(rows)

    def add_message_hashes(self, hashes: Mapping[str, str]) -> None:
        """The space's own values win."""
        statement = "INSERT INTO marks VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
        self._transaction.run_many(statement, [(self._space, *pair) for pair in sorted(hashes.items())])

    def acknowledge(self, receipt: Receipt | None, reply: object) -> None:
        """Keep `reply`, which holds no text, for a retry with the same idempotency key."""
        if receipt is not None:
            store_reply(self._transaction, self._space, receipt, reply)

    def _retire(self, column: str, values: Sequence[str]) -> int:
        ids = [
            memory_id
            for group in in_groups(values)
            for (memory_id,) in self._transaction.run(
                f"UPDATE memories SET retired = ? WHERE space = ? AND {column} IN ({slots(group)}) "
                "AND retired IS NULL RETURNING id",
                *(self.seq, self._space, *group),
            )
        ]
        if ids:
            self._event("remove", ids)
            statement = "UPDATE spaces SET changed = head, memories = memories - ? WHERE space = ?"
            self._transaction.run(statement, len(ids), self._space)
        return len(ids)

    def _event(self, kind: str, body: object) -> None:
        self._transaction.run(
            "INSERT INTO events VALUES (?, ?, ?, ?)", self._space, self.seq, kind, pack(body)
        )


def _body(episode: Episode) -> Row:
    return *pack_passages(episode.passages), *pack_memory(episode.memory)
