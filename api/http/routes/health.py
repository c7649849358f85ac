"""Probes and metrics. They bypass the work queue, so that a busy server still answers them."""

import asyncio

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from api.http.schemas import ResponseBody
from api.http.services import ServicesDep

router = APIRouter(tags=["health"])


class Status(ResponseBody):
    status: str


@router.get("/healthz")
@router.head("/healthz", include_in_schema=False)
async def healthz() -> Status:
    """Liveness: the process answers."""
    return Status(status="ok")


@router.get("/readyz")
@router.head("/readyz", include_in_schema=False)
async def readyz(services: ServicesDep) -> Status:
    """Readiness: the models are loaded and the log answers."""
    await asyncio.to_thread(services.journal.log.ping)
    return Status(status="ready")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(services: ServicesDep) -> PlainTextResponse:
    """Prometheus metrics. Any API key may read them."""
    text = await asyncio.to_thread(lambda: services.metrics.render(services.journal.config))
    return PlainTextResponse(text, media_type="text/plain; version=0.0.4")
