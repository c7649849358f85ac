"""The bounded queue between the event loop and the threads that do all blocking work."""

import asyncio
import contextvars
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from api.http.errors import HttpError

T = TypeVar("T")


class WorkQueue:
    """Runs work on `workers` threads, and lets at most `limit` jobs wait. Use it from one event loop.

    A lane, which is a space, gets another thread only while it holds fewer than are free. So one lane takes
    at most half, and a few busy ones leave a thread for a newcomer. A freed thread goes to the lane that
    holds the fewest, and there to the job that has waited longest.
    """

    def __init__(self, workers: int, limit: int) -> None:
        self._workers = workers
        self._limit = limit
        self._held: Counter[str] = Counter()
        self._line: dict[asyncio.Future[None], str] = {}
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="fieldwalk-worker")

    @property
    def waiting(self) -> int:
        return len(self._line)

    @property
    def running(self) -> int:
        return self._held.total()

    async def run(self, lane: str, job: Callable[[], T]) -> T:
        if self._has_room(lane):
            self._held[lane] += 1
        else:
            await self._wait(lane)
        done = asyncio.get_running_loop().run_in_executor(self._threads, contextvars.copy_context().run, job)
        # A thread cannot be cancelled, so its slot is freed when it ends and not when its caller leaves.
        done.add_done_callback(lambda _: self._give_back(lane))
        return await asyncio.shield(done)

    def close(self) -> None:
        """Wait for the jobs that have begun."""
        self._threads.shutdown()

    def _has_room(self, lane: str) -> bool:
        return self._held[lane] < self._workers - self.running

    async def _wait(self, lane: str) -> None:
        if self.waiting >= self._limit:
            raise HttpError(
                429, "queue_full", "the server is busy; retry shortly", headers={"Retry-After": "1"}
            )
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._line[turn] = lane
        try:
            await asyncio.shield(turn)
        except asyncio.CancelledError:
            if self._line.pop(turn, None) is None:  # its thread had just been granted
                self._give_back(lane)
            raise

    def _give_back(self, lane: str) -> None:
        self._held -= Counter([lane])
        while self._line:
            turn = min(self._line, key=lambda each: self._held[self._line[each]])
            if not self._has_room(self._line[turn]):
                return
            self._held[self._line.pop(turn)] += 1
            turn.set_result(None)
