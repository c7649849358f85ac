"""Shares the cores between a turn's short model calls and the long ones of a paste or an import."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

LONG_SECONDS = 0.5
"""CPU time after which a call counts as long."""
_LINGER_SECONDS = 1.0  # a turn makes several calls, with other work between them


class Cores:
    """Long calls take turns, one text at a time, on all the cores; or on half, while others make short calls.

    Short calls never wait.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self._changed = threading.Condition()
        self._line: list[float] = []
        self._taken = 0
        self._last_short = (float("-inf"), 0)

    def note_short_call(self) -> None:
        self._last_short = time.monotonic(), threading.get_ident()

    @contextmanager
    def one(self, caller: int, spent: float) -> Iterator[None]:
        """A core for one text of a long call by the thread `caller`, which has had `spent` seconds so far.

        That time puts it back in the line, so a turn that is only just long passes a paste, and none starves.
        """
        ticket = time.monotonic() + spent
        with self._changed:
            self._line.append(ticket)
            try:
                self._changed.wait_for(
                    lambda: min(self._line) == ticket and self._taken < self._share(caller)
                )
            finally:
                self._line.remove(ticket)
                self._changed.notify_all()
            self._taken += 1
        try:
            yield
        finally:
            with self._changed:
                self._taken -= 1
                self._changed.notify_all()

    def _share(self, caller: int) -> int:
        at, thread = self._last_short
        wanted_by_others = thread != caller and time.monotonic() - at < _LINGER_SECONDS
        return max(self.count // 2, 1) if wanted_by_others else self.count


CORES = Cores(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
