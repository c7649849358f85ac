"""The route. The SDK takes a third of the server's start-up to import, so it loads on first use."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

from fastapi import APIRouter, FastAPI
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from api.http.services import Services

if TYPE_CHECKING:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager


class Endpoint:
    """The SDK's session manager must run in one task from start to end, which `_serve` is."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._serving: asyncio.Task[None] | None = None
        self._manager: StreamableHTTPSessionManager | None = None
        self._settled = asyncio.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._serving = self._serving or asyncio.create_task(self._serve())
        await self._settled.wait()
        await (self._manager.handle_request(scope, receive, send) if self._manager else self._serving)

    @asynccontextmanager
    async def lifespan(self, app: FastAPI) -> AsyncIterator[None]:
        yield
        if self._serving and self._serving.cancel():
            with suppress(asyncio.CancelledError):
                await self._serving

    async def _serve(self) -> None:
        try:
            manager = await asyncio.to_thread(self._load)
            async with manager.run():
                self._manager = manager
                self._settled.set()
                await asyncio.Future()
        finally:
            self._manager = None  # callers then await this task, and so get its error
            self._settled.set()

    def _load(self) -> "StreamableHTTPSessionManager":
        from api.mcp.tools import session_manager

        return session_manager(self._services)


def router(services: Services) -> APIRouter:
    endpoint = Endpoint(services)
    routes = APIRouter(lifespan=endpoint.lifespan)
    routes.routes += [Route(path, endpoint, methods=["POST"]) for path in ("/mcp", "/mcp/")]
    return routes
