"""Settings of the log and of the spaces kept in memory."""

from pydantic import Field, SecretStr

from runtime.config.base import Settings


class StorageSettings(Settings):
    """Storage"""

    database_url: SecretStr | None = None
    """A `postgresql://` URL. The log then lives there, where replicas can share it."""

    memory_budget_mb: int = Field(default=2048, ge=1)
    """Memory for the indexes of all spaces. Beyond it, idle spaces are evicted and load again on demand."""

    turn_retention_days: float | None = Field(default=None, gt=0, le=36_500)
    """Delete turns, with their traces and prompts, this long after they were taken. Memories stay."""

    prompt_retention_days: float | None = Field(default=None, gt=0, le=36_500)
    """Delete the stored prompts of LLM turns after this long, and keep the turns."""
