"""What the OpenAPI document says beyond the routes: errors, keys and this server's limits."""

from typing import Any

from fastapi import FastAPI

from api.http.guard import is_public
from api.http.schemas import ErrorOut
from runtime.config.server import ServerSettings

DESCRIPTION = """Tell it things with `/chat` or `/memories`, then ask. It answers from memory with quoted
sources, or refuses. A space comes into being on its first write. Times are ISO 8601, in UTC unless they
carry an offset. Once the server has API keys, send one as a bearer token."""

ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorOut, "description": "The caller's mistake, or 429 with `Retry-After` when busy."},
    "5XX": {"model": ErrorOut, "description": "The server failed. Nothing was acknowledged."},
}


def complete_openapi(app: FastAPI, settings: ServerSettings) -> None:
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        for path, operations in document["paths"].items():
            for operation in operations.values():
                operation["security"] = [] if is_public(path) else [{"key": []}, {}]
        _state_limits(document, settings)
        return document

    app.openapi = openapi  # type: ignore[method-assign]


def _state_limits(node: Any, settings: ServerSettings) -> None:
    if isinstance(node, dict):
        if "x-limit" in node:
            keyword, setting = node.pop("x-limit")
            node[keyword] = getattr(settings, setting)
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            _state_limits(child, settings)
