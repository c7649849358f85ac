"""Following a delete to wherever the words went. It only reads, so a dry run is this and no more."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence, Set
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from typing import Any

from vault.log import traces
from vault.log.codec import to_text, unpack
from vault.log.database import Row, Sql, in_groups, slots
from vault.log.mentions import Place, mentions_of, replies_from, text_key
from vault.log.targets import Target

_TURN = "SELECT seq, memory, prompted, request, result, trace FROM turns WHERE space = ?"
_VERSIONS = (
    "SELECT id, versions.session, memories.seq, versions.text, versions.details "
    "FROM versions JOIN memories USING (space, id) WHERE space = ?"
)


@dataclass
class Reach:
    """Everything that a delete changes besides its target's sessions."""

    gone: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The memories to delete, by space: the target's, and the LLM replies that drew on them."""
    retired: int = 0
    """How many of them are earlier versions."""
    amended: int = 0
    """How many versions of amended memories go too."""
    resent: set[tuple[str, str]] = field(default_factory=set)
    """(space, text key) of those that a client has resent to an LLM."""
    stripped: set[Place] = field(default_factory=set)
    """The turns that lose their reply and trace."""
    unsaid: set[Place] = field(default_factory=set)
    """Those of them that also lose their request."""
    trimmed: dict[Place, dict[str, Any]] = field(default_factory=dict)
    """What is left of the traces of turns that keep their reply."""
    sessions: set[tuple[str, str]] = field(default_factory=set)
    """(space, session) of each session whose state may hold the words."""


def follow(sql: Sql, target: Target, hold: Callable[[Collection[str]], None] = lambda _: None) -> Reach:
    """`hold` is told each space before that is read."""
    return _Follower(sql, target, hold).run()


@dataclass
class _Carry:
    """From which turn on a session may repeat erased `words`. `said` are erased texts that its user sent."""

    seq: int
    said: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)


class _Follower:
    def __init__(self, sql: Sql, target: Target, hold: Callable[[Collection[str]], None]) -> None:
        self._sql, self._target, self._hold = sql, target, hold
        self._deleted = {(target.space, session) for session in target.sessions}
        self._reach = Reach()
        self._words_of = cache(traces.words_of)
        self._pending: dict[str, set[str]] = defaultdict(set, {target.space: set(target.memories)})
        self._carries: dict[tuple[str, str], _Carry] = {}

    def run(self) -> Reach:
        reach = self._reach
        for version in self._target.versions:
            rows = self._sql.run(f"{_VERSIONS} AND id = ? AND versions.seq = ?", self._target.space, *version)
            reach.amended += len(rows)
            self._follow_texts(self._target.space, version[:1], rows)
        while self._pending:
            space, ids = self._pending.popitem()
            self._hold([space])
            for group in in_groups(sorted(ids - reach.gone[space])):
                self._follow_memories(space, group)
        for (space, session), carry in self._carries.items():
            for row in self._sql.run(f"{_TURN} AND session = ? AND seq >= ?", space, session, carry.seq):
                self._check_later(Place(space, session, row[0]), row, carry)
        reach.sessions = set(self._carries)
        reach.trimmed = {turn: trace for turn, trace in reach.trimmed.items() if turn not in reach.stripped}
        return reach

    def _follow_memories(self, space: str, ids: Sequence[str]) -> None:
        among = f"AND id IN ({slots(ids)})"
        statement = f"SELECT id, session, seq, text, details, retired FROM memories WHERE space = ? {among}"
        rows, earlier = (
            self._sql.run(statement, space, *ids),
            self._sql.run(f"{_VERSIONS} {among}", space, *ids),
        )
        self._reach.gone[space].update(row[0] for row in rows)
        self._reach.retired += sum(row[-1] is not None for row in rows)
        self._reach.amended += len(earlier)
        self._follow_texts(space, ids, [*earlier, *(row[:-1] for row in rows)])

    def _follow_texts(self, space: str, ids: Sequence[str], rows: Sequence[Row]) -> None:
        """A turn names a memory and not its version, so under an id stand the words of them all."""
        said: dict[str, tuple[str, bytes]] = {}
        for memory_id, session, seq, stored, details in rows:
            text = words = to_text(stored)
            if memory_id in said:
                words += f" {said[memory_id][0]} {unpack(said[memory_id][1]).get('speaker', '')}"
            said[text_key(text) or memory_id] = text, details
            said[memory_id] = words, details
            if session is not None and self._has_turn_from(first := Place(space, session, seq)):
                self._carry(first, *said[memory_id]).said.add(text)  # resent history has no turn
        found = mentions_of(self._sql, space, said)
        self._hold({turn.space for _, turn, _ in found})
        recalled: dict[Place, set[str]] = defaultdict(set)
        for key, turn, kind in found:
            if key not in ids:
                self._reach.resent.add((space, key))
            if (turn.space, turn.session) in self._deleted:
                continue
            if kind == "recalled":
                recalled[turn].add(key)
            else:
                self._reach.stripped.add(turn)
                self._carry(turn, *said[key]).said.update(() if key in ids else [said[key][0]])
        for turn, hidden in recalled.items():
            self._trim(turn, hidden, " ".join(said[key][0] for key in hidden))

    def _has_turn_from(self, first: Place) -> bool:
        statement = "SELECT 1 FROM sessions WHERE space = ? AND session = ? AND last_turn >= ?"
        return (first.space, first.session) not in self._deleted and bool(
            self._sql.run(statement, first.space, first.session, first.seq)
        )

    def _carry(self, first: Place, text: str, details: bytes) -> _Carry:
        carry = self._open_carry(first)
        carry.words |= self._words_of(f"{text} {unpack(details).get('speaker', '')}")
        return carry

    def _open_carry(self, first: Place) -> _Carry:
        """An LLM is sent the session's history, so any later reply may repeat what was said."""
        known = self._carries.get((first.space, first.session))
        carry = self._carries[first.space, first.session] = known or _Carry(first.seq)
        if known is None or first.seq < carry.seq:
            carry.seq = first.seq
            self._pending[first.space] |= replies_from(self._sql, first)
        return carry

    def _trim(self, turn: Place, hidden: Set[str], text: str) -> None:
        for *_, request, result, stored in self._sql.run(f"{_TURN} AND seq = ?", turn.space, turn.seq):
            request, result, trace = map(unpack, (request, result, stored))
            self._redact(turn, trace, hidden, set())
            # A slip in the question is respelled after the memories, and the session takes that word up.
            if gained := traces.carried_words(request, result, trace):
                asked = traces.asked_words(request)
                taken = gained & self._words_of(text)
                if respelled := {word for word in taken if get_close_matches(word, asked, 1, 0.8)}:
                    self._open_carry(turn).words |= respelled

    def _check_later(self, turn: Place, row: Row, carry: _Carry) -> None:
        _, told, prompted, *documents = row
        request, result, trace = map(unpack, documents)
        # A regenerated or caught-up turn repeats a stored message without storing it again.
        asked = request["text"].strip() if request and not told else ""
        repeats = bool(text_key(asked)) and any(asked in text for text in carry.said)
        if repeats or told in self._reach.gone.get(turn.space, ()):
            self._reach.unsaid.add(turn)
        spoken = traces.carried_words(request, result, trace) & traces.spoken_words(result)
        if prompted or turn in self._reach.unsaid or spoken & carry.words:
            self._reach.stripped.add(turn)
        elif turn not in self._reach.stripped:
            self._redact(turn, trace, set(), carry.words - traces.asked_words(request))

    def _redact(self, turn: Place, stored: dict[str, Any], hidden: Set[str], carried: Set[str]) -> None:
        trace = self._reach.trimmed.get(turn, stored)
        if (left := traces.redacted(trace, hidden, carried)) != trace:
            self._reach.trimmed[turn] = left
