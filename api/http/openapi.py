"""What the OpenAPI document says beyond the routes: errors, keys and this server's limits."""

from contextvars import copy_context
from typing import Any

from fastapi import FastAPI

from api.http.guard import is_public
from api.http.limits import Limits, limits_in_force
from api.http.schemas import ErrorOut
from runtime.config.server import ServerSettings

DESCRIPTION = """Tell it things with `/chat` or `/memories`, then ask. It answers from memory with quoted
sources, or refuses. A space comes into being on its first write. Once the server has API keys, send one as
a bearer token.

- Bodies are JSON in UTF-8. Text may hold NUL and any emoji; a lone surrogate is stored as U+FFFD.
- A name is any text without control characters. Percent-encode it in a path.
- Times are ISO 8601. One without an offset is read in the `timezone` setting.
- A null stands for the default, as does an empty `session`, `speaker` or `cursor`.
- Replies may gain fields. An unknown field in a body is refused. An unknown query parameter is ignored, and
  named in a `Warning` header.

An error's `code` is stable, and its `param` names the input at fault, where there is one.

| Status | When | Codes include |
|---|---|---|
| 400 | Bad input | `invalid_input`, `invalid_json`, `invalid_name`, `empty_text` |
| 400 | Too much text | `text_too_long`, `name_too_long` |
| 400 | Over another limit | `too_many_items`, `k_too_large`, `too_deep`, `too_many_values` |
| 400 | A file that cannot be imported | `broken_file`, `unsupported_file` |
| 401 | No valid key | `invalid_api_key` |
| 403 | The key does not reach that far | `space_forbidden`, `read_only_key`, `admin_required` |
| 403 | No keys yet, and the caller is not local | `loopback_only`, `host_not_allowed`, `origin_not_allowed` |
| 404, 405 | No such id, route or method | `not_found`, `method_not_allowed` |
| 409 | A conflict | `idempotency_key_reused`, `erased`, `ambiguous_ref`, `flag_pinned` |
| 413 | The body is too large | `body_too_large` |
| 429 | Busy; wait for `Retry-After` seconds | `queue_full`, `rate_limited` |
| 500 | A bug; the message gives the request id to look up in the log | `internal_error` |
| 503 | The log or a model failed | `storage_error`, `purge_failed`, `model_error` |
| 507 | The disk is full | `disk_full` |
"""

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
