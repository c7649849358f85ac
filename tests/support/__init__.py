"""What the tests share."""

from tests.support.running import MODEL_FREE, app_client, bearer, run_cli, serve, unavailable, wait_until

__all__ = ["MODEL_FREE", "app_client", "bearer", "run_cli", "serve", "unavailable", "wait_until"]
