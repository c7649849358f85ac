"""The two kinds of lock that a space needs."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager


class ReadWriteLock:
    """Many readers or one writer. A waiting writer holds back new readers, so it cannot starve."""

    def __init__(self) -> None:
        self._turnstile = threading.Lock()
        self._emptied = threading.Condition(threading.Lock())
        self._readers = 0

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._turnstile, self._emptied:
            self._readers += 1
        try:
            yield
        finally:
            with self._emptied:
                self._readers -= 1
                self._emptied.notify()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._turnstile:
            with self._emptied:
                self._emptied.wait_for(lambda: not self._readers)
            yield


class Queues:
    """A first-come, first-served lock for each key. A key takes memory only while someone holds it."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._last: dict[Hashable, threading.Lock] = {}

    @contextmanager
    def turn(self, key: Hashable) -> Iterator[None]:
        mine = threading.Lock()
        mine.acquire()
        with self._guard:
            ahead = self._last.get(key)
            self._last[key] = mine
        try:
            if ahead:
                ahead.acquire()
            yield
        finally:
            with self._guard:
                if self._last.get(key) is mine:
                    del self._last[key]
            mine.release()
