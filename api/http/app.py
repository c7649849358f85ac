"""The app factory: every route and middleware is wired here."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI

from api import console, mcp, openai
from api.http.bodies import BodyLimits
from api.http.errors import install_error_handlers
from api.http.guard import Guard
from api.http.logs import RequestLog
from api.http.openapi import DESCRIPTION, ERRORS, complete_openapi
from api.http.routes import (
    admin,
    context,
    documents,
    erasure,
    facts,
    health,
    history,
    imports,
    memories,
    spaces,
    turns,
)
from api.http.services import Services
from api.http.warnings import UnknownParameters
from api.version import VERSION
from runtime.config.sources import ResolvedConfig
from vault.log import Log


def create_app(resolved: ResolvedConfig, log: Log) -> FastAPI:
    """Load the models and build the app. The caller closes `log`, after the app has shut down."""
    services = Services(resolved, log)
    app = FastAPI(
        title="Fieldwalk",
        version=VERSION,
        description=DESCRIPTION,
        responses=ERRORS,
        lifespan=_lifespan,
        redoc_url=None,
        swagger_ui_oauth2_redirect_url=None,
        redirect_slashes=False,  # Or `DELETE /v1/spaces/ada/`, from an empty part, would erase the space.
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.services = services
    for router in _routers(services):
        app.include_router(router)
    install_error_handlers(app)
    complete_openapi(app, services.config)
    # The last one added is the first that a request meets.
    app.add_middleware(UnknownParameters)
    app.add_middleware(BodyLimits, limits=services.limits)
    app.add_middleware(Guard, settings=services.config, keys=services.keys)
    app.add_middleware(RequestLog, metrics=services.metrics)
    return app


def _routers(services: Services) -> list[APIRouter]:
    return [
        turns.router,
        context.router,
        memories.router,
        history.router,
        imports.router,
        documents.router,
        facts.router,
        openai.router,
        mcp.router(services),
        spaces.router,
        erasure.router,
        admin.router,
        health.router,
        console.router,
    ]


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    await app.state.services.realizer.aclose()
    await asyncio.to_thread(app.state.services.queue.close)
