"""Decides who is calling, for every path. A route is closed unless it is listed here as public.

With API keys, a request needs one. Without, it must come from this machine and not from a foreign web page.
"""

import math
import time
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import unquote, urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from api.http.access import CALLER, OWNER, Caller
from api.http.errors import HttpError, error_response
from api.http.keys import KeyRing
from api.http.limits import ESCAPED_SLASH
from runtime.config.server import ServerSettings
from runtime.store.viewer import Viewer, viewing_as
from vault.errors import FieldwalkError

PUBLIC_PATHS = frozenset({"/", "/docs", "/openapi.json", "/healthz", "/readyz"})
PUBLIC_PREFIX = "/console/"
_NOBODY = Viewer(spaces=())


def is_public(path: str) -> bool:
    """Whether a path holds nobody's data, and so needs no key."""
    return path in PUBLIC_PATHS or path.startswith(PUBLIC_PREFIX)


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost" or host.endswith(".localhost")


class Guard:
    """Middleware: refuses the request, or leaves its `Caller` in the scope and makes that the viewer."""

    def __init__(self, app: ASGIApp, settings: ServerSettings, keys: KeyRing) -> None:
        self.app = app
        self.settings = settings
        self.keys = keys
        self._hosts = {_hostname(f"//{host}") for host in settings.allowed_hosts}
        self._buckets: dict[str | None, tuple[float, float]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        _keep_escaped_slashes(scope)
        try:
            await self._admit(scope, Headers(scope=scope))
        except FieldwalkError as error:
            return await error_response(error)(scope, receive, send)
        with viewing_as(scope.get(CALLER, _NOBODY)):
            return await self.app(scope, receive, send)

    async def _admit(self, scope: Scope, headers: Headers) -> None:
        if scope["path"] != "/healthz":  # Liveness must not depend on the database.
            await self.keys.refresh()
        if not self.keys.required:
            self._check_local(scope, headers)
            scope[CALLER] = OWNER
        elif not is_public(scope["path"]):
            scope[CALLER] = await self._authenticate(headers)
            self._spend(scope[CALLER].key_id)

    async def _authenticate(self, headers: Headers) -> Caller:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and (key := await self.keys.find(secret.strip())):
            return Caller.of(key)
        message = (
            "the API key is unknown or revoked" if secret else "send an API key: Authorization: Bearer KEY"
        )
        raise HttpError(401, "invalid_api_key", message, headers={"WWW-Authenticate": "Bearer"})

    def _spend(self, key_id: str | None) -> None:
        """A token bucket that holds one minute's requests."""
        if not (limit := self.settings.requests_per_minute):
            return
        now = time.monotonic()
        tokens, then = self._buckets.get(key_id, (limit, now))
        tokens = min(limit, tokens + (now - then) * limit / 60)
        if tokens < 1:
            message = f"this key is over {limit:,} requests a minute (requests_per_minute)"
            wait = math.ceil((1 - tokens) * 60 / limit)
            raise HttpError(429, "rate_limited", message, headers={"Retry-After": str(wait)})
        self._buckets[key_id] = (tokens - 1, now)

    def _check_local(self, scope: Scope, headers: Headers) -> None:
        exposed = self.settings.allow_unauthenticated
        if not exposed and not is_loopback((scope.get("client") or ("",))[0]):
            message = (
                "without API keys this server serves loopback only; make one with `fieldwalk keys create`"
            )
            raise HttpError(403, "loopback_only", message)
        # A page can point a name of its own at this machine (DNS rebinding), but never an address.
        host = _hostname(f"//{headers.get('host', '')}")
        if not self._trusted(host) and not (exposed and _address(host)):
            message = "this Host is not served without API keys; make a key, or add it to allowed_hosts"
            raise HttpError(403, "host_not_allowed", message)
        origin = headers.get("origin")
        if origin is not None and _hostname(origin) != host and not self._trusted(_hostname(origin)):
            message = "this Origin is not served without API keys; make a key, or add it to allowed_hosts"
            raise HttpError(403, "origin_not_allowed", message)

    def _trusted(self, host: str) -> bool:
        return is_loopback(host) or host in self._hosts or "*" in self._hosts


def _keep_escaped_slashes(scope: Scope) -> None:
    raw: bytes = scope.get("raw_path") or b""
    if b"%2f" in raw.lower():
        parts = raw.partition(b"?")[0].split(b"/")
        scope["path"] = "/".join(unquote(part).replace("/", ESCAPED_SLASH) for part in parts)


def _hostname(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
