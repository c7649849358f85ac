"""What ranking needs to know of each passage, as columns."""

import re

import numpy as np
from numpy.typing import NDArray

NONE = -1

_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|(?:last|next|this) (?:night|week|month|year|summer|winter)"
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
        self.embedded = np.zeros(0, np.bool_)
        self.folded = np.zeros(0, np.bool_)
        self.assistant = np.zeros(0, np.bool_)
        self.asks = np.zeros(0, np.bool_)
        self.timed = np.zeros(0, np.bool_)

    def append(self, text: str, previous: int) -> int:
        """A new live row after `previous`, with the traits of its text. The caller fills in the rest."""
        row = self.count
        if row + 1 >= len(
            self.live
        ):  # the last entry stays blank, so that NONE indexes a row that is not live
            for name, column in self._columns().items():
                setattr(self, name, np.concatenate([column, np.zeros(row // 2 + 16, column.dtype)]))
            self.previous[row:] = self.next[row:] = NONE
        self.count += 1
        self.live[row] = True
        self.asks[row] = "?" in text or "？" in text
        self.timed[row] = bool(_TIME.search(text.lower()))
        self.previous[row] = previous
        if previous != NONE:
            self.next[previous] = row
        return row

    def drop(self, row: int) -> None:
        previous, following = self.previous[row], self.next[row]
        if previous != NONE:
            self.next[previous] = following
        if following != NONE:
            self.previous[following] = previous
        self.live[row] = False

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self._columns().values())

    def _columns(self) -> dict[str, NDArray[np.generic]]:
        return {name: column for name, column in vars(self).items() if isinstance(column, np.ndarray)}
