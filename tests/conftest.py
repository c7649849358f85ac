import pytest

from runtime import RuntimeConfig
from runtime.models import load_models
from tests.support.stores import sqlite_store, store  # noqa: F401


@pytest.fixture(scope="session")
def real_models():
    """The default models. They are cached per process, so any runtime made afterwards shares them."""
    return load_models(RuntimeConfig())
