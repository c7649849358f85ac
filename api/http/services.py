"""What routes work with: the runtime, its journal, and the queue that keeps both off the event loop."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Annotated, ParamSpec, TypeVar

from fastapi import Depends, Request

from api.http.keys import KeyRing
from api.http.limits import Limits
from api.http.metrics import Metrics
from api.http.work import WorkQueue
from fieldwalk.values import TurnResult
from runtime.chat import ChatRuntime, take_turn
from runtime.config.sources import ResolvedConfig
from runtime.models import load_models
from runtime.reply.llm.realizer import LlmRealizer
from runtime.store import Journal
from runtime.understand.acts import Utterance
from runtime.understand.request import TurnRequest
from vault.log import Log

P = ParamSpec("P")
T = TypeVar("T")


class Services:
    """`config` is the one the server started with. The flags in force are in `journal.config`."""

    def __init__(self, resolved: ResolvedConfig, log: Log) -> None:
        self.resolved = resolved
        self.config = resolved.config
        self.journal = Journal(self.config, log, load_models(self.config), pinned=resolved.pinned)
        self.runtime = ChatRuntime(journal=self.journal)
        self.realizer = LlmRealizer(self.journal)
        self.limits = Limits(self.config)
        self.keys = KeyRing(log)
        self.queue = WorkQueue(self.config.workers, self.config.max_queue)
        self.metrics = Metrics(self.queue)

    async def run(self, lane: str, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Do blocking work for the space `lane` on a worker thread, or raise 429 if too much is waiting."""
        return await self.queue.run(lane, partial(work, *args, **kwargs))

    async def take_turn(self, request: TurnRequest, understood: Utterance | None = None) -> TurnResult:
        result = await self.run(request.space, take_turn, self.journal, request, understood)
        asyncio.get_running_loop().call_soon(
            self.metrics.observe_turn, result
        )  # so that the reply goes first
        return result


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


ServicesDep = Annotated[Services, Depends(_services)]
