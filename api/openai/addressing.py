"""Which space and session an OpenAI request is for."""

from fastapi import Request

from api.http.services import Services
from api.openai.schemas import CompletionIn
from runtime.config import RuntimeConfig
from vault.errors import InvalidInputError


def space_of(body: CompletionIn, http: Request, services: Services) -> str:
    """An operator who names a header means each user to have a space, so its absence must not pool them."""
    name = services.config.openai_space_header
    if space := body.user or body.safety_identifier or name_in(http, name, services):
        return space
    if _was_set("openai_space_header", services) and not _was_set("openai_default_space", services):
        raise InvalidInputError(
            f"the header {name}, which names the space, is missing. Have the client send it, or set "
            "openai_default_space to put all such requests into one shared space",
            param=name,
            code="missing_space",
        )
    return services.config.openai_default_space


def header(http: Request, name: str) -> str:
    """A header's value, read as UTF-8."""
    return http.headers.get(name, "").encode("latin-1").decode(errors="replace").strip()


def name_in(http: Request, name: str, services: Services) -> str | None:
    value = header(http, name)
    if value.startswith("{{"):
        raise InvalidInputError(f"{name}: the client did not fill in its placeholder", param=name)
    return services.limits.name(value, name) if value else None


def _was_set(setting: str, services: Services) -> bool:
    changed = bool(getattr(services.config, setting) != RuntimeConfig.model_fields[setting].default)
    return changed or services.resolved.origins.get(setting, "default") != "default"
