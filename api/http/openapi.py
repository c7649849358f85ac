"""What the OpenAPI document says beyond the routes: errors, keys and this server's limits."""

from contextvars import copy_context
from typing import Any

from fastapi import FastAPI

from api.http.guard import is_public
from api.http.limits import Limits, limits_in_force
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
        context = copy_context()
        context.run(limits_in_force.set, Limits(settings))
        document = context.run(generate)
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        for path, operations in document["paths"].items():
            for operation in operations.values():
                operation["security"] = [] if is_public(path) else [{"key": []}, {}]
        return document

    app.openapi = openapi  # type: ignore[method-assign]
