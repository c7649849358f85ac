"""The one shape of every error reply: `{"error": {"message", "type", "param", "code"}}`."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

import structlog
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import iter_route_contexts
from starlette.exceptions import HTTPException

from vault.errors import ConflictError, FieldwalkError, InvalidInputError, NotFoundError, StorageError

logger = structlog.get_logger()

TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    409: "conflict_error",
    429: "rate_limit_error",
}


class HttpError(FieldwalkError):
    """A refusal that only a server makes, such as a missing key or a full queue."""

    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        *,
        param: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message, param=param, code=code)
        self.status = status
        self.headers = headers


def status_of(error: FieldwalkError) -> int:
    match error:
        case HttpError():
            return error.status
        case InvalidInputError():
            return 400
        case NotFoundError():
            return 404
        case ConflictError():
            return 409
        case StorageError(code="disk_full"):
            return 507
    return 503


def error_body(error: FieldwalkError) -> dict[str, Any]:
    status = status_of(error)
    kind = TYPES.get(status, "server_error" if status >= 500 else "invalid_request_error")
    return {"error": {"message": str(error), "type": kind, "param": error.param, "code": error.code}}


def error_response(error: FieldwalkError) -> JSONResponse:
    status = status_of(error)
    if status >= 500:
        logger.error("request_failed", code=error.code, exc_info=error.__cause__ or error)
    return JSONResponse(error_body(error), status, error.headers if isinstance(error, HttpError) else None)


def install_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(FieldwalkError)
    async def on_purpose(request: Request, error: FieldwalkError) -> JSONResponse:
        return error_response(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        return error_response(_from_validation(request, error.errors()[0]))

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> JSONResponse:
        status = HTTPStatus(error.status_code)
        message, headers = error.detail, error.headers
        if status == HTTPStatus.NOT_FOUND and message == status.phrase:
            message = "there is no such route; /docs lists them"
        if status == HTTPStatus.METHOD_NOT_ALLOWED and (allowed := _allowed_methods(request)):
            message, headers = f"this route takes {allowed}", {"Allow": allowed}
        return error_response(HttpError(status, status.name.lower(), message, headers=headers))


def _allowed_methods(request: Request) -> str:
    """Those of every route on the path. Starlette names only the first route's."""
    routes = iter_route_contexts(request.app.routes)
    on_path = (route for route in routes if route.path and route.path_regex.match(request.scope["path"]))
    return ", ".join(sorted({method for route in on_path for method in route.methods or ()}))


def _from_validation(request: Request, problem: Mapping[str, Any]) -> InvalidInputError:
    source, *place = problem["loc"]
    if problem["type"] == "json_invalid":
        reason = f"{problem['ctx']['error']} at character {place[0]}"
        return InvalidInputError(f"the body is not valid JSON: {reason}", code="invalid_json")
    context = problem.get("ctx", {})
    place += [context["field"]] if "field" in context else []
    if source == "body" and not place and problem["type"] != "value_error":
        return InvalidInputError("send a JSON object as the body, with Content-Type: application/json")
    param = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:64]}" for part in place).lstrip(".")
    reason = problem["msg"].removeprefix("Value error, ")
    return InvalidInputError(f"{param or source}: {reason}", param=param or None, code=context.get("code"))
