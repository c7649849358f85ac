"""What the log records about the settings and the code behind a turn, and reading that back."""

import hashlib
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, get_args

from pydantic import SecretStr

import vault
from runtime.config import RuntimeConfig
from runtime.config.ingest import IngestSettings
from runtime.config.llm import LlmSettings
from runtime.config.turn import TurnSettings
from runtime.models import Models

INGEST_SETTINGS = tuple(IngestSettings.model_fields)
RECORDED_SETTINGS = frozenset(
    name
    for group in (TurnSettings, IngestSettings, LlmSettings)
    for name, field in group.model_fields.items()
    if SecretStr not in (field.annotation, *get_args(field.annotation))
)


def describe(config: RuntimeConfig, models: Models) -> dict[str, Any]:
    settings = config.model_dump(mode="json", include=set(RECORDED_SETTINGS))
    return {"engine": engine_version(), "models": models.versions, "settings": settings}


def recorded_settings(setup: Mapping[str, Any]) -> dict[str, Any]:
    """A recorded setup's settings, without any that this version does not know."""
    return {name: value for name, value in setup["settings"].items() if name in RECORDED_SETTINGS}


def ingest_settings(setup: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that decided how a memory was cut into passages."""
    return {name: value for name, value in setup["settings"].items() if name in INGEST_SETTINGS}


@cache
def engine_version() -> str:
    """The release, and a digest of the code and data that decide a turn: installs from git differ by that."""
    digest = digest_of(Path(__file__).parents[1], Path(vault.__file__).parent)
    try:
        release = metadata.version("fieldwalk")
    except metadata.PackageNotFoundError:
        release = "0"
    return f"{release}+{digest}"


def digest_of(*packages: Path) -> str:
    """Of every file but Python's caches and what an editor or a file manager leaves."""
    digest = hashlib.sha256()
    for file in (file for package in packages for file in sorted(package.rglob("[!.]*[!~]"))):
        if file.is_file() and file.parent.name != "__pycache__":
            digest.update(file.read_bytes())
    return digest.hexdigest()[:12]
