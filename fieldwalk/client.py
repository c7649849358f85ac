"""The clients of a running server."""

from fieldwalk.routes import Asking, Memories
from fieldwalk.transport import Awaiting, Blocking
from fieldwalk.upkeep import Documents, Facts, Spaces


class Routes(Asking, Memories, Facts, Documents, Spaces):
    pass


class Client(Routes, Blocking):
    """Safe to share between threads."""


class AsyncClient(Routes, Awaiting):
    """`Client`'s methods, to be awaited. Its iterators are for `async for`."""
