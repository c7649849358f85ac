"""What a caller may do. `guard.py` finds out who is calling; routes ask here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

from fastapi import Depends, Path, Request

from api.http.errors import HttpError
from api.http.limits import PathName
from runtime.store.viewer import Viewer
from vault.log import ApiKey

CALLER = "fieldwalk.caller"


@dataclass(frozen=True, slots=True, kw_only=True)
class Caller(Viewer):
    """`scope` is "read", "write" or "admin"."""

    scope: str

    @classmethod
    def of(cls, key: ApiKey) -> Self:
        """A key that does not say which turns it sees, as none of format 1 does, sees them all."""
        access, spaces = key.scope["access"], tuple(key.scope["spaces"])
        return cls(key_id=key.id, scope=access, spaces=spaces, all_turns=key.scope.get("all_turns", True))

    def require(self, space: str, *, write: bool = False, param: str = "space") -> None:
        if not self.may_read(space):
            raise HttpError(
                403, "space_forbidden", f"this key has no access to the space {space!r}", param=param
            )
        if write and self.scope == "read":
            raise HttpError(403, "read_only_key", "this key can only read", param=param)


OWNER = Caller(scope="admin")
"""Whoever reaches a server that has no keys."""


def caller_of(scope: Mapping[str, Any]) -> Caller:
    """The caller of the request with this ASGI scope."""
    caller: Caller = scope[CALLER]
    return caller


SpaceName = Annotated[PathName, Path(description="One isolated memory.", examples=["demo"])]


async def _caller(request: Request) -> Caller:
    return caller_of(request.scope)


async def _readable(request: Request, space: SpaceName) -> str:
    caller_of(request.scope).require(space)
    return space


async def _writable(request: Request, space: SpaceName) -> str:
    caller_of(request.scope).require(space, write=True)
    return space


async def require_admin(request: Request) -> Caller:
    caller = caller_of(request.scope)
    if caller.scope != "admin":
        raise HttpError(403, "admin_required", "this route needs an admin key")
    return caller


CallerDep = Annotated[Caller, Depends(_caller)]
ReadSpace = Annotated[str, Depends(_readable)]
WriteSpace = Annotated[str, Depends(_writable)]
Admin = Annotated[Caller, Depends(require_admin)]
