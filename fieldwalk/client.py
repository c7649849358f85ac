"""The clients of a running server."""

from fieldwalk.routes import AskingRoutes, MemoryRoutes
from fieldwalk.transport import Awaiting, Blocking
from fieldwalk.upkeep import DocumentRoutes, FactRoutes, SpaceRoutes


class Routes(AskingRoutes, MemoryRoutes, FactRoutes, DocumentRoutes, SpaceRoutes):
    pass


class Client(Routes, Blocking):
    """Safe to share between threads."""


class AsyncClient(Routes, Awaiting):
    """`Client`'s methods, to be awaited. Its iterators are for `async for`."""
