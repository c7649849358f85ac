"""The groups joined into `RuntimeConfig`, with its flags and profiles."""

from typing import Any, Self

from runtime.config.ingest import IngestSettings
from runtime.config.llm import LlmSettings
from runtime.config.server import ServerSettings
from runtime.config.storage import StorageSettings
from runtime.config.turn import TurnSettings
from vault.errors import InvalidInputError

FLAGS = (
    "unified_ingest",
    "use_ingestion_pipeline",
    "use_hippocampus_prefix",
    "knowledge_store_supplies_prefix_targets",
)
PROFILES: dict[str, dict[str, Any]] = {"baseline": {}, "recommended": dict.fromkeys(FLAGS, True)}


class RuntimeConfig(ServerSettings, StorageSettings, LlmSettings, IngestSettings, TurnSettings):
    """Every setting. Frozen; unknown keys are rejected."""

    @classmethod
    def from_profile(cls, profile: str, **settings: Any) -> Self:
        if profile not in PROFILES:
            raise InvalidInputError(
                f"unknown profile {profile!r}; choose one of {', '.join(PROFILES)}", param="profile"
            )
        return cls(**PROFILES[profile] | settings)

    def replace(self, **settings: Any) -> Self:
        """A validated copy with some settings changed."""
        return type(self)(**dict(self) | settings)
