"""How commands call a running server."""

import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import httpx

from fieldwalk.calls import read_reply, space_path
from vault.errors import FieldwalkError, InvalidInputError

__all__ = ["RunningServer", "connect", "space_path"]

ATTEMPTS_WHEN_BUSY = 5


@dataclass(frozen=True)
class RunningServer:
    http: httpx.Client

    def call(self, method: str, path: str, **request: Any) -> Any:
        """The reply's JSON, or None if it has none. Waits out a busy server; any other failure raises."""
        with self._open(method, path, request) as response:
            return read_reply(response, response.read())

    def stream(self, method: str, path: str, **request: Any) -> Iterator[Any]:
        """Like `call`, for a reply that is a JSON value a line, each given as it arrives."""
        with self._open(method, path, request) as response:
            for line in (
                response.iter_lines() if response.is_success else [response.read().decode(errors="replace")]
            ):
                yield read_reply(response, line)

    @contextmanager
    def _open(self, method: str, path: str, request: dict[str, Any]) -> Iterator[httpx.Response]:
        try:
            for attempt in range(1, ATTEMPTS_WHEN_BUSY + 1):
                with self.http.stream(method, path, **request) as response:
                    wait = response.headers.get("retry-after", "")
                    if response.status_code != 429 or not wait.isdigit() or attempt == ATTEMPTS_WHEN_BUSY:
                        yield response
                        return
                time.sleep(int(wait))
        except httpx.ConnectError as error:
            raise FieldwalkError(
                f"no server answers at {self.http.base_url}; start one with `fieldwalk serve` or pass --url",
                code="unreachable",
            ) from error
        except httpx.HTTPError as error:
            raise FieldwalkError(f"the request to {self.http.base_url} failed: {error}") from error


@contextmanager
def connect(args: Namespace) -> Iterator[RunningServer]:
    """A connection to the server that `--url` and `--api-key` name."""
    url = args.url if "://" in args.url else f"http://{args.url}"
    headers = {"Authorization": f"Bearer {args.api_key.strip()}"} if args.api_key else {}
    try:
        http = httpx.Client(base_url=url, headers=headers, timeout=httpx.Timeout(None, connect=10))
    except (httpx.InvalidURL, UnicodeError) as error:
        raise InvalidInputError(f"--url or --api-key is not valid: {error}") from error
    with http:
        yield RunningServer(http)
