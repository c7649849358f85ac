"""Stopping slow work, such as an LLM's reply, as soon as the client that waits for it has gone."""

import asyncio
from collections.abc import AsyncGenerator, Coroutine
from contextlib import aclosing, suppress
from typing import Any, TypeVar

from fastapi.sse import EventSourceResponse
from starlette.types import Receive, Scope, Send

from api.http.errors import HttpError

T = TypeVar("T")


class ClientGoneError(HttpError):
    def __init__(self) -> None:
        super().__init__(499, "client_gone", "the client closed the connection")


async def while_connected(receive: Receive, work: Coroutine[Any, Any, T]) -> T:
    """The result of `work`, cancelled if the client leaves. The request's body must have been read."""
    working, leaving = asyncio.create_task(work), asyncio.create_task(_disconnect(receive))
    try:
        await asyncio.wait((working, leaving), return_when=asyncio.FIRST_COMPLETED)
    finally:
        leaving.cancel()
        working.cancel()
        await asyncio.wait((working, leaving))
    if working.cancelled():
        raise ClientGoneError
    return working.result()


async def _disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


class EventStream(EventSourceResponse):
    """Server-sent events whose source is closed when the client leaves, also while it is silent."""

    def __init__(self, events: AsyncGenerator[bytes]) -> None:
        unbuffered = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
        super().__init__(events, headers=unbuffered)
        self._events = events

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._events):
            with suppress(ClientGoneError):
                await while_connected(receive, self.stream_response(send))
