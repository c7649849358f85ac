"""An operator's facts. They ground answers like memories, and are replaced by key."""

from datetime import datetime
from typing import Any, Self

from fastapi import APIRouter
from pydantic import ConfigDict, field_validator

from api.http.access import ReadSpace, WriteSpace
from api.http.limits import Metadata, PathName, Text
from api.http.schemas import IdempotencyKey, RequestBody, ResponseBody
from api.http.services import ServicesDep
from vault.knowledge import Fact
from vault.records import Memory

router = APIRouter(prefix="/v1/spaces/{space}/facts", tags=["facts"])


class FactIn(RequestBody):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"value": "The depot's gate code is 7741-K.", "metadata": {"reserved_token": "7741-K"}}
            ]
        }
    )

    value: Text
    metadata: Metadata | None = None
    """`reserved_token` must reach every reply that the fact grounds. `prefix_target` steers snippets."""

    @field_validator("metadata")
    @classmethod
    def _texts(cls, metadata: dict[str, Any] | None) -> dict[str, Any] | None:
        for name in ("reserved_token", "prefix_target"):
            value = (metadata or {}).get(name)
            if value is not None and not (isinstance(value, str) and value.strip()):
                raise ValueError(f"{name} must be a string that is not blank")
        return metadata


class FactOut(ResponseBody):
    key: str
    value: str
    metadata: dict[str, Any]
    memory_id: str
    """The id under which citations name the fact."""
    at: datetime

    @classmethod
    def of(cls, memory: Memory) -> Self:
        fact = Fact.of(memory)
        return cls(
            key=fact.key, value=fact.value, metadata=dict(fact.metadata), memory_id=memory.id, at=memory.at
        )


class FactList(ResponseBody):
    items: list[FactOut]


@router.put("/{key}")
async def put_fact(
    space: WriteSpace,
    key: PathName,
    body: FactIn,
    services: ServicesDep,
    idempotency_key: IdempotencyKey = None,
) -> FactOut:
    """Set a fact, replacing any with this key. The key counts among its words, and is cited as `ref`."""
    put = services.journal.put_fact
    return FactOut.of(
        await services.run(space, put, space, key, body.value, body.metadata, idempotency_key=idempotency_key)
    )


@router.get("")
async def list_facts(space: ReadSpace, services: ServicesDep) -> FactList:
    """Every fact of the space."""
    return FactList(
        items=[FactOut.of(fact) for fact in await services.run(space, services.journal.facts, space)]
    )


@router.get("/{key}")
async def get_fact(space: ReadSpace, key: PathName, services: ServicesDep) -> FactOut:
    """One fact."""
    return FactOut.of(await services.run(space, services.journal.fact, space, key))


@router.delete("/{key}", status_code=204)
async def delete_fact(
    space: WriteSpace, key: PathName, services: ServicesDep, idempotency_key: IdempotencyKey = None
) -> None:
    """Erase a fact, and its words from every trace and stored reply."""
    await services.run(space, services.journal.delete_fact, space, key, idempotency_key)
