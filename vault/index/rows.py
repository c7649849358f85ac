"""What ranking needs to know of each passage, as columns."""

import json
import re
from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vault.index.dumps import Dump, Parts
from vault.records import Memory, Passage

NONE = -1

_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|since"
    r"|(?:last|next|this) (?:night|week|month|year|summer|winter)"
    r"|weekend|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august|september"
    r"|october|november|december|(?:19|20)\d\d|\d ?[ap]m|\d:\d\d|years|months|weeks)\b"
)


class RowTable:
    """One entry per row ever added. `previous` and `next` chain the live passages of a session, or of one
    memory that has no session. A `folded` row is repeated by the memory numbered `repeat`. A `withdrawn` one
    is never recalled."""

    def __init__(self) -> None:
        self.count = 0
        self.memory = np.zeros(0, np.int32)
        self.start = np.zeros(0, np.int32)
        self.end = np.zeros(0, np.int32)
        self.length = np.zeros(0, np.int32)
        self.previous = np.zeros(0, np.int32)
        self.next = np.zeros(0, np.int32)
        self.thread = np.zeros(0, np.int32)
        self.speaker = np.zeros(0, np.int32)
        self.repeat = np.zeros(0, np.int32)
        self.at = np.zeros(0, np.float64)
        self.live = np.zeros(0, np.bool_)
        self.folded = np.zeros(0, np.bool_)
        self.withdrawn = np.zeros(0, np.bool_)
        self.assistant = np.zeros(0, np.bool_)
        self.asks = np.zeros(0, np.bool_)
        self.timed = np.zeros(0, np.bool_)
        self._first_rows = array("i", [0])  # of each memory, and of the next to come
        self._last_rows: dict[str, int] = {}  # of each session

    def add(self, memory: Memory, speaker: int, passages: Sequence[Passage]) -> range:
        """The rows of the next memory. The caller fills in their `length`."""
        order, previous = len(self._first_rows) - 1, self._last_rows.get(memory.session or "", NONE)
        thread = order if previous == NONE else self.thread[previous]
        self._reserve(len(passages))
        self.count += len(passages)
        self._first_rows.append(self.count)
        return self._fill(order, memory, speaker, passages, thread, previous, NONE)

    def replace(self, order: int, memory: Memory, speaker: int, passages: Sequence[Passage]) -> range:
        """New rows in place of a memory's dropped ones. If their number differs, all later rows move."""
        old = self.rows(order)
        if len(passages) != len(old):
            self._resize(order, old, len(passages))
        previous, following = self._last_rows.get(memory.session or "", NONE), NONE
        # `add` numbers threads from 0 up, so a new one made here goes below them all.
        thread = self.thread.min(initial=0) - 1 if previous == NONE else self.thread[previous]
        while previous >= old.start:
            previous, following = self.previous.item(previous), previous
        return self._fill(order, memory, speaker, passages, thread, previous, following)

    def drop(self, row: int, session: str | None) -> None:
        previous, following = int(self.previous[row]), int(self.next[row])
        if previous != NONE:
            self.next[previous] = following
        if following != NONE:
            self.previous[following] = previous
        elif session and previous != NONE:
            self._last_rows[session] = previous
        elif session:
            del self._last_rows[session]
        self.live[row] = False

    def rows(self, order: int) -> range:
        return range(self._first_rows[order], self._first_rows[order + 1])

    def span(self, row: int) -> tuple[int, int]:
        return self.start.item(row), self.end.item(row)

    def neighbour(self, order: int, step: int) -> int | None:
        """The next memory of the same session or, with a step of -1, the one before."""
        if not (rows := self.rows(order)):
            return None
        row = self.next[rows[-1]] if step > 0 else self.previous[rows[0]]
        return None if row == NONE else int(self.memory[row])

    @property
    def nbytes(self) -> int:
        return 55 * len(self.live) + 150 * len(self._last_rows)

    def dump(self) -> Dump:
        columns = [[column.data] for column in self._columns().values()]
        return [[json.dumps([self.count, self._last_rows]).encode()], [self._first_rows], *columns]

    def load(self, parts: Parts) -> None:
        self.count, self._last_rows = json.loads(next(parts))
        self._first_rows = array("i", next(parts))
        for name, column in self._columns().items():
            setattr(self, name, np.frombuffer(next(parts), column.dtype))

    def _fill(
        self,
        order: int,
        memory: Memory,
        speaker: int,
        passages: Sequence[Passage],
        thread: int,
        previous: int,
        following: int,
    ) -> range:
        """Describe a memory's rows, and chain them between two others."""
        for row, passage in zip(rows := self.rows(order), passages, strict=True):
            text = memory.text[passage.start : passage.end]
            self.memory[row], self.start[row], self.end[row] = order, passage.start, passage.end
            self.thread[row], self.speaker[row], self.at[row] = thread, speaker, memory.at.timestamp()
            self.live[row], self.assistant[row] = True, memory.role == "assistant"
            self.asks[row] = "?" in text or "？" in text
            self.timed[row] = bool(_TIME.search(text.lower()))
            self.previous[row], self.next[row] = previous, following
            if previous != NONE:
                self.next[previous] = row
            previous = row
        if rows and following != NONE:
            self.previous[following] = previous
        elif rows and memory.session:
            self._last_rows[memory.session] = previous
        return rows

    def _reserve(self, more: int) -> None:
        """The last entry stays blank, so that NONE indexes a row that is not live."""
        if self.count + more >= len(self.live):
            for name, column in self._columns().items():
                blank = np.zeros(more + self.count // 8 + 16, column.dtype)
                setattr(self, name, np.concatenate([column, blank]))
            self.previous[self.count :] = self.next[self.count :] = NONE

    def _resize(self, order: int, old: range, size: int) -> None:
        self._reserve(0)
        growth = size - len(old)
        for name, column in self._columns().items():
            pieces = column[: old.start], np.zeros(size, column.dtype), column[old.stop :]
            setattr(self, name, np.concatenate(pieces))
        for chain in (self.previous, self.next):
            chain[chain >= old.stop] += growth
        np.frombuffer(self._first_rows, np.int32)[order + 1 :] += growth
        self._last_rows = {name: row + growth * (row >= old.stop) for name, row in self._last_rows.items()}
        self.count += growth

    def _columns(self) -> dict[str, NDArray[np.generic]]:
        return {name: column for name, column in vars(self).items() if isinstance(column, np.ndarray)}
