"""A call to a server as a value: what to send, when to send it again, and how to read the reply."""

import json
import random
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import date
from functools import cache
from typing import Any, Generic, TypeVar
from urllib.parse import quote
from uuid import uuid4

import httpx
from pydantic import TypeAdapter

from fieldwalk.errors import ConflictError, FieldwalkError, InvalidInputError, NotFoundError

T = TypeVar("T")

_ERRORS = {400: InvalidInputError, 404: NotFoundError, 409: ConflictError}
_PASSING = (408, 429, 502, 503, 504)
_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class HttpCall(Generic[T]):
    """The reply, or its member `under`, is read as the type `gives`. What is None is not sent."""

    method: str
    path: str
    gives: Any = None
    under: str | None = None
    body: Mapping[str, Any] | None = None
    query: Mapping[str, Any] = field(default_factory=dict)
    key: str | None = None
    file: tuple[str, bytes] | None = None

    def request(self, http: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        options: dict[str, Any] = {"headers": {"Idempotency-Key": self.key} if self.key is not None else {}}
        body = None if self.body is None else _given(self.body)
        if self.file:
            # An import takes as long as its file is large.
            options |= {"files": {"file": self.file}, "data": body, "timeout": _patient(http.timeout)}
        elif body is not None:
            options["content"] = to_json(body)
            options["headers"]["Content-Type"] = "application/json"
        try:
            return http.build_request(self.method, self.path, params=_given(self.query), **options)
        except (UnicodeError, httpx.InvalidURL) as error:
            raise InvalidInputError(f"this cannot be sent in a URL or a header: {error}") from error

    def read(self, response: httpx.Response) -> T:
        reply = read_reply(response, response.content)
        try:
            value: T = _adapter(self.gives).validate_python(reply[self.under] if self.under else reply)
        except (ValueError, KeyError, TypeError) as cause:
            raise _foreign(response) from cause
        return value


def once(idempotency_key: str | None) -> str:
    """The key under which a write is sent, so that sending it again stores nothing twice."""
    return uuid4().hex if idempotency_key is None else idempotency_key


def space_path(space: str, *rest: str) -> str:
    """The path of a space's route, with every part escaped."""
    for part in (space, *rest):
        # A URL drops such parts, which would turn the delete of a memory into that of its space.
        if not isinstance(part, str) or part in ("", ".", ".."):
            raise InvalidInputError(f"{part!r} cannot be a name or an id", code="invalid_name")
    return "/".join(
        ["/v1/spaces", *(quote(part, safe="", errors="surrogatepass") for part in (space, *rest))]
    )


def to_json(value: object) -> str:
    try:
        return json.dumps(value, allow_nan=False, default=_plain)
    except (TypeError, ValueError) as error:
        raise InvalidInputError(f"this value cannot be sent as JSON: {error}") from error


def read_reply(response: httpx.Response, content: str | bytes) -> Any:
    """The JSON of a reply, or of one line of it. An error is raised with the server's code."""
    try:
        body = json.loads(content) if content else None
        if response.is_success and not (isinstance(body, dict) and body.keys() == {"error"}):
            return body
        error = (body or {})["error"]
        kind = _ERRORS.get(response.status_code, FieldwalkError)
        raise kind(error["message"], param=error["param"], code=error["code"])
    except (ValueError, KeyError, TypeError) as cause:
        raise _foreign(response) from cause


def pause_after(outcome: httpx.Response | httpx.RequestError, attempt: int) -> float | None:
    """Seconds to wait before trying again, or None where that would not help."""
    if isinstance(outcome, httpx.Response):
        if outcome.status_code not in _PASSING:
            return None
        if (asked := outcome.headers.get("retry-after", "")).isdecimal():
            return min(int(asked), _LONGEST_PAUSE_SECONDS)
    elif isinstance(outcome, httpx.LocalProtocolError):
        return None
    return min(_FIRST_PAUSE_SECONDS * 2.0**attempt, _LONGEST_PAUSE_SECONDS) * random.uniform(0.5, 1)


def _foreign(response: httpx.Response) -> FieldwalkError:
    where = response.url.copy_with(userinfo=b"", query=None)
    message = f"{where} answered {response.status_code}, but not as a Fieldwalk server does"
    return FieldwalkError(message, code="bad_reply")


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _patient(timeout: httpx.Timeout) -> httpx.Timeout:
    return httpx.Timeout(**timeout.as_dict() | {"read": None})


def _plain(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    raise TypeError(f"{type(value).__name__} is not a JSON type")


@cache
def _adapter(gives: Any) -> TypeAdapter[Any]:
    return TypeAdapter(gives)
