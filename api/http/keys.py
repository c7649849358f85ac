"""The server's view of the API keys in the log, kept briefly so that most requests need no database read."""

import asyncio
import time

from vault.log import ApiKey, Log

FRESH_SECONDS = 0.5
"""`fieldwalk keys` waits this long before it returns, so that by then every server has seen the change."""


class KeyRing:
    """`required` turns true with the first key and stays so: revoking the last key opens nothing."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._known: dict[str, ApiKey] = {}
        self._stale_at = 0.0
        self.required = log.keys.exist()

    async def refresh(self) -> None:
        if (now := time.monotonic()) < self._stale_at:
            return
        if not self.required and await asyncio.to_thread(self._log.keys.exist):
            self.required = True
        self._known, self._stale_at = {}, now + FRESH_SECONDS

    async def find(self, secret: str) -> ApiKey | None:
        known = self._known  # Held, so that an answer read before a refresh is not cached after it.
        if secret not in known and (key := await asyncio.to_thread(self._log.keys.find, secret)):
            known[secret] = key
        return known.get(secret)
