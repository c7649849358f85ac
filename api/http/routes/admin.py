"""The behaviour flags: read them, preview a change by replay, flip them."""

from typing import Annotated, Any

import structlog
from fastapi import APIRouter, Body, Depends
from pydantic import Field, StrictBool

from api.http.access import Admin, require_admin
from api.http.limits import Name
from api.http.schemas import RequestBody, ResponseBody
from api.http.services import Services, ServicesDep
from runtime.config import FLAGS, RuntimeConfig
from runtime.config.sources import apply_settings, check_key
from vault.errors import InvalidInputError

logger = structlog.get_logger()
router = APIRouter(prefix="/v1/admin", tags=["admin"], dependencies=[Depends(require_admin)])

PREVIEWABLE = (*FLAGS, "gate_strictness", "recall_top_k")
"""Other settings can name files, models and upstreams, which only the command line may choose."""


class FlagOut(ResponseBody):
    value: bool
    source: str
    """Where the value came from."""
    pinned: bool
    """Given by `--set`, and so closed to flips."""
    description: str | None


class FlagsOut(ResponseBody):
    flags: dict[str, FlagOut]


class ReplayIn(RequestBody):
    set: dict[str, StrictBool | int | float] = Field(default={}, examples=[{"unified_ingest": True}])
    """Flags, `gate_strictness` or `recall_top_k`. Without any, each turn runs as it was recorded."""
    space: Name | None = None
    """The default is every space."""
    limit: int = Field(default=200, ge=1, le=10_000)
    """Replay only the sessions of each space's latest turns, this many."""


@router.get("/flags")
async def get_flags(services: ServicesDep) -> FlagsOut:
    """The flags in force."""
    return await services.run("", _flags, services)


@router.patch("/flags")
async def flip_flags(
    flips: Annotated[dict[str, StrictBool | None], Body(examples=[{"unified_ingest": True}])],
    caller: Admin,
    services: ServicesDep,
) -> FlagsOut:
    """Flip flags from the next turn on, on every replica and across restarts. `null` drops a flip."""
    _only(FLAGS, flips, "flipped live")
    await services.run("", services.journal.flip, flips, by=caller.key_id)
    logger.info("flags_flipped", flips=flips, key=caller.key_id)
    return await services.run("", _flags, services)


@router.post("/replay")
async def preview_replay(body: ReplayIn, services: ServicesDep) -> dict[str, Any]:
    """What `fieldwalk replay --json` reports, for recent turns. It changes nothing."""
    from runtime.replay import replay

    _only(PREVIEWABLE, body.set, "previewed here")
    apply_settings(services.config, body.set)
    spaces = [body.space] if body.space else None
    report = await services.run(
        "", replay, services.journal.log, services.config, spaces=spaces, overrides=body.set, last=body.limit
    )
    return report.as_json()


def _only(allowed: tuple[str, ...], settings: dict[str, Any], verb: str) -> None:
    for key in settings:
        if key not in allowed:
            check_key(key[:64])
            raise InvalidInputError(f"{key} cannot be {verb}; only {', '.join(allowed)} can", param=key)


def _flags(services: Services) -> FlagsOut:
    live = services.resolved.with_flips(services.journal.log.flips.current())
    return FlagsOut(
        flags={
            flag: FlagOut(
                value=getattr(live.config, flag),
                source=live.origins[flag],
                pinned=flag in live.pinned,
                description=RuntimeConfig.model_fields[flag].description,
            )
            for flag in FLAGS
        }
    )
