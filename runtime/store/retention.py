"""The thread that drops turns and prompts once they are older than the retention settings allow."""

import threading
from datetime import UTC, datetime, timedelta

import structlog

from runtime.config import RuntimeConfig
from vault.errors import FieldwalkError
from vault.log import Log
from vault.log.retention import expire_prompts, expire_turns
from vault.text_caches import clear_text_caches

_LONGEST_WAIT = timedelta(hours=1)
_PAUSE_SECONDS = 0.01  # between transactions, for other writers


def start_retention(log: Log, config: RuntimeConfig) -> None:
    """At once and then every hour, or more often for a short retention, until the log closes."""
    settings = ((expire_turns, config.turn_retention_days), (expire_prompts, config.prompt_retention_days))
    jobs = [(expire, timedelta(days=days)) for expire, days in settings if days]
    if not jobs:
        return
    closing = threading.Event()
    wait = max(min(_LONGEST_WAIT, *(age / 10 for _, age in jobs)).total_seconds(), 0.1)

    def expire_all() -> None:
        for expire, age in jobs:
            for _ in expire(log, datetime.now(UTC) - age):
                clear_text_caches()
                if closing.wait(_PAUSE_SECONDS):
                    return

    def run() -> None:
        while not closing.is_set():
            try:
                expire_all()
            except FieldwalkError as error:
                structlog.get_logger().warning("retention_failed", code=error.code, cause=str(error))
            closing.wait(wait)

    thread = threading.Thread(target=run, name="fieldwalk-retention", daemon=True)
    thread.start()
    log.on_close(thread.join)
    log.on_close(closing.set)
