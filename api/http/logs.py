"""JSON logs, one line for each request, that never hold users' text.

Paths and queries name spaces and sessions, so only the route's template is logged. An exception's message
may quote its input, so only its type and frames are.
"""

import logging
import re
import secrets
import sys
import time
import traceback
from collections.abc import Iterator
from http import HTTPMethod

import structlog
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from structlog.typing import EventDict

from api.http.access import CALLER
from api.http.errors import HttpError, error_response
from api.http.metrics import Metrics

logger = structlog.get_logger()

REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
POLLED = frozenset({"/healthz", "/readyz", "/metrics"})
QUOTE_NO_INPUT = ("uvicorn", "api", "runtime", "vault")


def configure_logging(level: str) -> None:
    """Send our events, and the warnings of libraries, to standard error as JSON lines."""
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", key="time"),
            _frames_only,
            structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(handlers=[_LibraryHandler()], level=logging.WARNING, force=True)
    logging.captureWarnings(True)


class RequestLog:
    """The outermost middleware: gives a request its id, logs and counts it, and answers a crash with 500."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self.app = app
        self.metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        started, status, request_id = time.perf_counter(), 0, _request_id(scope)

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", request_id.encode())]
            await send(message)

        with structlog.contextvars.bound_contextvars(request_id=request_id):
            try:
                await self.app(scope, receive, send_with_id)
            except Exception as cause:
                if status:
                    raise  # The reply has begun; only a dropped connection can still say that it failed.
                error = HttpError(
                    500, "internal_error", f"the server failed; its log has request {request_id}"
                )
                error.__cause__ = cause
                await error_response(error)(scope, receive, send_with_id)
            finally:
                self._record(scope, status or 499, time.perf_counter() - started)
        return None

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        route = getattr(scope.get("route"), "path", "unrouted")
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        self.metrics.observe_request(method, route, status, seconds)
        write = logger.debug if route in POLLED and status < 400 else logger.info
        key = getattr(scope.get(CALLER), "key_id", None)
        write("request", method=method, route=route, status=status, ms=round(seconds * 1000, 1), key=key)


def _request_id(scope: Scope) -> str:
    given = Headers(scope=scope).get("x-request-id", "")
    return given if REQUEST_ID.fullmatch(given) else secrets.token_hex(8)


def _frames_only(_logger: object, _level: str, event: EventDict) -> EventDict:
    info = event.pop("exc_info", None)
    error = sys.exception() if info is True else info[1] if isinstance(info, tuple) else info
    if isinstance(error, BaseException):
        event["exception"] = [
            {
                "type": type(link).__name__,
                "frames": [
                    f"{f.filename}:{f.lineno} {f.name}" for f in traceback.extract_tb(link.__traceback__)
                ],
            }
            for link in _chain(error)
        ]
    return event


def _chain(error: BaseException, depth: int = 5) -> Iterator[BaseException]:
    yield error
    inner = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__
    if inner and depth:
        yield from _chain(inner, depth - 1)


class _LibraryHandler(logging.Handler):
    """Libraries format requests and files into their messages, so most are logged by their place alone."""

    def emit(self, record: logging.LogRecord) -> None:
        safe = record.name.partition(".")[0] in QUOTE_NO_INPUT
        write = logger.error if record.levelno >= logging.ERROR else logger.warning
        write(
            "library",
            logger=record.name,
            at=f"{record.filename}:{record.lineno}",
            message=record.getMessage().partition("\n")[0] if safe else None,
            exc_info=record.exc_info,
        )
