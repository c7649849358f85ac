import pytest

from tests.support import app_client


@pytest.fixture
def client():
    with app_client() as client:
        yield client
