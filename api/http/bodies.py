"""Reads a request's body within the limits, so that no parser behind it meets a hostile one."""

import asyncio
import re

import numpy as np
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.http.errors import HttpError, error_response
from api.http.limits import Limits, limits_in_force
from runtime.config.server import ServerSettings
from vault.errors import FieldwalkError, InvalidInputError

INLINE_BYTES = 64 * 1024
NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{},'))
HIGH, LOW = rb"\\u[dD][89abAB][0-9a-fA-F]{2}", rb"\\u[dD][c-fC-F][0-9a-fA-F]{2}"
LONE_SURROGATE = re.compile(rb"%s(?!%s)|%s(?<!%s%s)" % (HIGH, LOW, LOW, HIGH, LOW))


class BodyLimits:
    """Middleware: refuses a body that is too large, and checks a JSON one."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self.app = app
        self.limits = limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limits_in_force.set(self.limits)
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        try:
            unread = [await self._read(Request(scope, receive))]
        except FieldwalkError as error:
            return await error_response(error)(scope, receive, send)
        except ClientDisconnect:
            return None

        async def replay() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await receive()

        return await self.app(scope, replay, send)

    async def _read(self, request: Request) -> bytes:
        declared = request.headers.get("content-length", "")
        self._check_size(int(declared) if declared.isdecimal() else 0)
        chunks, size = [], 0
        async for chunk in request.stream():
            chunks.append(chunk)
            size += len(chunk)
            self._check_size(size)
        body, settings = b"".join(chunks), self.limits.settings
        if not _is_json(request.headers):
            return body
        if size <= INLINE_BYTES:
            return checked_json(body, settings)
        return await asyncio.to_thread(checked_json, body, settings)

    def _check_size(self, size: int) -> None:
        if size > (limit := self.limits.settings.max_body_bytes):
            raise HttpError(413, "body_too_large", f"the body is over {limit:,} bytes (max_body_bytes)")


def checked_json(body: bytes, settings: ServerSettings) -> bytes:
    """The same JSON with U+FFFD for each lone surrogate, as a client that cut an emoji in half sends."""
    try:
        body.decode()
    except UnicodeDecodeError as error:
        raise InvalidInputError(f"the body is not UTF-8 at byte {error.start}", code="invalid_json") from None
    if b"\0" in body:  # `json.loads` would take it for UTF-16, which the checks below cannot read.
        raise InvalidInputError(
            "the body holds a raw NUL; send UTF-8, with NUL as \\u0000", code="invalid_json"
        )
    plain = body.replace(b"\\\\", b"\\u005c")  # From here on, every backslash starts an escape.
    _check_shape(plain, settings.max_json_depth, settings.max_json_values)
    repaired, lone = LONE_SURROGATE.subn(rb"\\ufffd", plain)
    return repaired if lone else body


def _check_shape(plain: bytes, max_depth: int, max_values: int) -> None:
    """Measured on the bytes: parsing millions of values would hold the interpreter for seconds."""
    if plain.count(b"[") + plain.count(b"{") <= max_depth and len(plain) <= max_values:
        return
    marks = np.frombuffer(plain.replace(b'\\"', b"").translate(None, NOT_STRUCTURE), np.uint8)
    quotes = marks == ord('"')
    marks = marks[~(quotes | np.logical_xor.accumulate(quotes))]
    opens, closes = (marks == ord("[")) | (marks == ord("{")), (marks == ord("]")) | (marks == ord("}"))
    if np.cumsum(opens.astype(np.int8) - closes, dtype=np.int32).max(initial=0) > max_depth:
        raise InvalidInputError(f"the JSON is nested over {max_depth} deep (max_json_depth)", code="too_deep")
    if np.count_nonzero(~closes) > max_values:  # Each value follows a comma or an opening bracket.
        message = f"the JSON holds over {max_values:,} values (max_json_values)"
        raise InvalidInputError(message, code="too_many_values")


def _is_json(headers: Headers) -> bool:
    return headers.get("content-type", "").partition(";")[0].strip().lower().endswith(("/json", "+json"))
