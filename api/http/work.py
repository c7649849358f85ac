"""The bounded queue between the event loop and the threads that do all blocking work."""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from api.http.errors import HttpError

T = TypeVar("T")


class WorkQueue:
    """Runs work on `workers` threads, first come first served, and lets at most `limit` jobs wait.

    Jobs of one lane, which is a space, take at most half of the threads. They may all be waiting for that
    space's lock behind one huge turn, and the other spaces must go on meanwhile. Use it from one event loop.
    """

    def __init__(self, workers: int, limit: int) -> None:
        self.waiting = 0
        self.running = 0
        self._limit = limit
        self._lane_width = workers // 2
        self._lanes: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._free = asyncio.Semaphore(workers)
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="fieldwalk-worker")

    async def run(self, lane: str, job: Callable[[], T]) -> T:
        slots = self._lanes.setdefault(lane, asyncio.Semaphore(self._lane_width))
        if (slots.locked() or self._free.locked()) and self.waiting >= self._limit:
            raise HttpError(
                429, "queue_full", "the server is busy; retry shortly", headers={"Retry-After": "1"}
            )
        await self._take(slots)
        self.running += 1
        done = asyncio.get_running_loop().run_in_executor(self._threads, contextvars.copy_context().run, job)
        # A thread cannot be cancelled, so its slot is freed when it ends and not when its caller leaves.
        done.add_done_callback(lambda _: self._give_back(slots))
        return await asyncio.shield(done)

    def close(self) -> None:
        """Wait for the jobs that have begun."""
        self._threads.shutdown()

    async def _take(self, slots: asyncio.Semaphore) -> None:
        self.waiting += 1
        try:
            await slots.acquire()
            try:
                await self._free.acquire()
            except asyncio.CancelledError:
                slots.release()
                raise
        finally:
            self.waiting -= 1

    def _give_back(self, slots: asyncio.Semaphore) -> None:
        self.running -= 1
        self._free.release()
        slots.release()
