"""Time per stage of a turn."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager


class Stopwatch:
    """A stage inside another is not counted twice, so `ms` adds up to the whole."""

    def __init__(self) -> None:
        self.ms: dict[str, float] = defaultdict(float)
        self._open: list[str] = []

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self._open.append(name)
        started = time.perf_counter()
        try:
            yield
        finally:
            elapsed = (time.perf_counter() - started) * 1000
            self.ms[self._open.pop()] += elapsed
            if self._open:
                self.ms[self._open[-1]] -= elapsed
