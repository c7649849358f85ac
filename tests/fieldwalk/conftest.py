import asyncio
import inspect
from uuid import uuid4

import pytest

from fieldwalk import AsyncClient, ChatRuntime, Client, RuntimeConfig
from tests.support import MODEL_FREE, serve


class Awaited:
    """An `AsyncClient` behind blocking methods, so that one test serves both."""

    def __init__(self, client, runner):
        self._client, self._runner = client, runner

    def __getattr__(self, name):
        def call(*args, **kwargs):
            result = getattr(self._client, name)(*args, **kwargs)
            return self._runner.run(_gather(result) if inspect.isasyncgen(result) else result)

        return call


async def _gather(items):
    return [item async for item in items]


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture
def space():
    """A new one, with a name that needs escaping."""
    return f"ada/ü ?#%2F{uuid4().hex}"


@pytest.fixture
def client(server):
    with Client(server.url) as made:
        yield made


@pytest.fixture
def async_client(server):
    with asyncio.Runner() as runner:
        made = Awaited(AsyncClient(server.url), runner)
        yield made
        made.close()


@pytest.fixture
def embedded():
    with ChatRuntime(RuntimeConfig(**MODEL_FREE)) as made:
        yield made


@pytest.fixture(params=["client", "async_client", "embedded"])
def memory(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(autouse=True)
def no_tracing(monkeypatch):
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
