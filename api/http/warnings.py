"""A query parameter that a route does not take is ignored, and named in a `Warning` header."""

from collections.abc import Iterator
from urllib.parse import quote

from fastapi.dependencies.models import Dependant
from starlette.datastructures import MutableHeaders, QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Proxies drop a reply whose headers are long.
_MOST_NAMES = 8
_LONGEST_NAME = 64


class UnknownParameters:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["query_string"]:
            return await self.app(scope, receive, send)

        async def send_with_warnings(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name in _unknown(scope)[:_MOST_NAMES]:
                    warning = (
                        f'299 fieldwalk "unknown query parameter {quote(name)[:_LONGEST_NAME]} was ignored"'
                    )
                    MutableHeaders(scope=message).append("Warning", warning)
            await send(message)

        return await self.app(scope, receive, send_with_warnings)


def _unknown(scope: Scope) -> list[str]:
    if (dependant := getattr(scope.get("route"), "dependant", None)) is None:
        return []
    known = set(_taken_by(dependant))
    return [name for name in QueryParams(scope["query_string"]) if name not in known]


def _taken_by(dependant: Dependant) -> Iterator[str]:
    yield from (parameter.alias for parameter in dependant.query_params)
    for inner in dependant.dependencies:
        yield from _taken_by(inner)
