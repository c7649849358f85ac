"""One handle on a store of either kind, so that one suite runs against both."""

from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pytest

from fieldwalk.values import Message
from runtime import ChatRuntime, RuntimeConfig
from runtime.models import load_models
from runtime.store import Journal
from tests.support import MODEL_FREE
from tests.support.postgres import postgres
from vault.log import open_log
from vault.log.schema import TABLES

AT = datetime(2024, 3, 9, tzinfo=UTC)


@dataclass
class Store:
    folder: Path
    url: str | None
    cleanup: ExitStack

    @property
    def options(self):
        return ["--database-url", self.url] if self.url else ["--data", self.folder]

    def log(self, **mode):
        return self.cleanup.enter_context(open_log(self.folder, self.url, **{"exclusive": False} | mode))

    def runtime(self, *, pinned=(), models=None, **settings):
        """Each call is another replica, or the same server after a restart."""
        config = RuntimeConfig(**MODEL_FREE | settings)
        return ChatRuntime(journal=Journal(config, self.log(), models or load_models(config), pinned=pinned))

    def holds(self, text):
        """Whether text stands, in any case, in a file of the data folder or in a row of the database."""
        if self.url is None:
            stored = [file.read_bytes() for file in self.folder.rglob("*") if file.is_file()]
        else:
            with open_log(None, self.url, read_only=True) as log:
                rows = [row for table in TABLES for row in log.database.run(f"SELECT * FROM {table}")]
            stored = [
                value if isinstance(value, bytes) else str(value).encode() for row in rows for value in row
            ]
        return any(text.encode().lower() in each.lower() for each in stored)


@contextmanager
def new_store(folder, kind="sqlite"):
    with ExitStack() as cleanup:
        yield Store(folder, postgres().new_database() if kind == "postgresql" else None, cleanup)


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, tmp_path):
    with new_store(tmp_path / "data", request.param) as made:
        yield made


@pytest.fixture
def sqlite_store(tmp_path):
    with new_store(tmp_path / "data") as made:
        yield made


def said(*texts, **details):
    return [Message(text, **details) for text in texts]


def texts(journal, space="default", **options):
    return [memory.text for memory in journal.memories(space, limit=1000, **options).items]


def recalled(runtime, query, space="default"):
    return [hit.text for hit in runtime.recall([query], space=space)[0]]
