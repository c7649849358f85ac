"""What ranking needs to know of each passage, as columns."""

import json
import re
from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vault.index import Dump, Parts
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
    memory that has no session. A `folded` row repeats a later one."""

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
        self.at = np.zeros(0, np.float64)
        self.live = np.zeros(0, np.bool_)
        self.folded = np.zeros(0, np.bool_)
        self.assistant = np.zeros(0, np.bool_)
        self.asks = np.zeros(0, np.bool_)
        self.timed = np.zeros(0, np.bool_)
        self._first_rows = array("i", [0])  # of each memory, and of the next to come
        self._last_rows: dict[str, int] = {}  # of each session

    def add(self, memory: Memory, speaker: int, passages: Sequence[Passage]) -> range:
        """The rows of the next memory. The caller fills in their `length`."""
        order, previous = len(self._first_rows) - 1, self._last_rows.get(memory.session or "", NONE)
        thread = order if previous == NONE else self.thread[previous]
        for passage in passages:
            row = previous = self._append(memory.text[passage.start : passage.end], previous)
            self.memory[row], self.start[row], self.end[row] = order, passage.start, passage.end
            self.thread[row], self.speaker[row], self.at[row] = thread, speaker, memory.at.timestamp()
            self.assistant[row] = memory.role == "assistant"
        if memory.session and passages:
            self._last_rows[memory.session] = previous
        self._first_rows.append(self.count)
        return self.rows(order)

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
        return 50 * len(self.live) + 150 * len(self._last_rows)

    def dump(self) -> Dump:
        columns = [[column.data] for column in self._columns().values()]
        return [[json.dumps([self.count, self._last_rows]).encode()], [self._first_rows], *columns]

    def load(self, parts: Parts) -> None:
        self.count, self._last_rows = json.loads(next(parts))
        self._first_rows = array("i", next(parts))
        for name, column in self._columns().items():
            setattr(self, name, np.frombuffer(next(parts), column.dtype))

    def _append(self, text: str, previous: int) -> int:
        row = self.count
        # The last entry stays blank, so that NONE indexes a row that is not live.
        if row + 1 >= len(self.live):
            for name, column in self._columns().items():
                setattr(self, name, np.concatenate([column, np.zeros(row // 8 + 16, column.dtype)]))
            self.previous[row:] = self.next[row:] = NONE
        self.count += 1
        self.live[row] = True
        self.asks[row] = "?" in text or "？" in text
        self.timed[row] = bool(_TIME.search(text.lower()))
        self.previous[row] = previous
        if previous != NONE:
            self.next[previous] = row
        return row

    def _columns(self) -> dict[str, NDArray[np.generic]]:
        return {name: column for name, column in vars(self).items() if isinstance(column, np.ndarray)}
