"""Ways to run the product in a test: the app in process, a real server, and the command line."""

import io
import os
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass

import pytest
import structlog

from api.cli import main
from benchmarks import harness
from runtime.config.sources import ResolvedConfig, apply_settings, resolve_config

MODEL_FREE = {"embedder": "identity", "reranker": "none", "reader": "none"}

# The default renderer takes seconds to colour each traceback that a test provokes.
structlog.configure(
    processors=[structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)]
)


@contextmanager
def app_client(data=None, *, profile="baseline", database_url=None, pinned=(), **settings):
    """A client of a model-free app in this process, with its log in memory unless `data` is given."""
    from fastapi.testclient import TestClient

    from api.http.app import create_app
    from vault.log import open_log

    base = resolve_config(profile)
    config = apply_settings(base.config, MODEL_FREE | settings)
    with open_log(data, database_url) as log:
        app = create_app(ResolvedConfig(config, base.origins, frozenset(pinned)), log)
        with TestClient(app, base_url="http://127.0.0.1", client=("127.0.0.1", 50000)) as client:
            client.services = app.state.services
            yield client


def serve(data=None, *, profile="baseline", database_url=None, port=0, **settings):
    """A model-free `fieldwalk serve` in a process of its own."""
    return harness.serve(
        MODEL_FREE | settings, data=data, profile=profile, database_url=database_url, port=port
    )


def bearer(log, access, *spaces):
    """Make an API key, and return the headers that carry it."""
    _, secret = log.keys.create("test", {"access": access, "spaces": list(spaces or ["*"])})
    return {"Authorization": f"Bearer {secret}"}


@dataclass(frozen=True)
class Ran:
    code: int
    out: str
    err: str


def run_cli(*words):
    """Run `fieldwalk WORDS...` in this process."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        try:
            code = main([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
    return Ran(code, out.getvalue(), err.getvalue())


def unavailable(reason):
    """Skip a test for want of a program. CI installs them all, so there it fails instead."""
    if os.environ.get("TESTS_NEVER_SKIP"):
        pytest.fail(reason)
    pytest.skip(reason)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)
