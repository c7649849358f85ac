"""Scratch vaults that hold a space as it stood at a point in its log."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from runtime.config import RuntimeConfig
from runtime.ingest import Ingested, digest, ingest
from runtime.models import Models
from runtime.store.setups import INGEST_SETTINGS, ingest_settings
from vault.log import Log
from vault.log.memories import Logged
from vault.records import Episode, Link
from vault.store import VaultStore


class PastSpace:
    """Stored vectors and links are used where they can be. A write that another embedder or other
    ingestion settings would have stored differently is ingested and digested again."""

    def __init__(
        self, log: Log, name: str, config: RuntimeConfig, models: Models, overridden: Sequence[str]
    ) -> None:
        self._log = log
        self._name = name
        self._config = config
        self._models, self._embedder = models, models.embedder
        self._overrides = {key: getattr(config, key) for key in overridden if key in INGEST_SETTINGS}
        self._rewind()

    def _rewind(self) -> None:
        self._vault = VaultStore(self._name, self._embedder.dimension)
        self._seq = 0
        self._digestion: bytes | None = None

    def at(self, seq: int) -> VaultStore:
        if seq < self._seq:
            self._rewind()
        if seq > self._seq:
            events = self._log.memories.events(self._name, self._seq, seq)
            links, amended = events.links, list(filter(self._vault.get, events.amended))
            self._vault.remove(events.removed)
            versions = self._log.memories.episodes(self._name, amended, seq)
            self._vault.replace(map(self._stored, versions), events.reworded)
            for page in self._log.memories.added(self._name, self._seq, seq):
                self._add(page, links)
            self._vault.link([link for _, batch in sorted(links.items()) for link in batch])
            self._seq = seq
        return self._vault

    def episode(self, memory_id: str) -> Episode | None:
        """A memory as it was first said, or None if it has been erased."""
        logged = self._log.memories.episode(self._name, memory_id, 0)
        return None if logged is None else self._stored(logged)

    def _stored(self, logged: Logged) -> Episode:
        return logged.episode if self._usable(logged) else self._ingest([logged])[0].episode

    def _add(self, page: Sequence[Logged], links: dict[int, list[Link]]) -> None:
        """Add a page of memories. The links of a write that is digested again replace those in `links`."""
        for again, group in groupby(
            page, lambda row: None if self._usable(row) else (row.position[0], row.setup)
        ):
            rows = list(group)
            if again is None:
                self._vault.add([row.episode for row in rows])
                continue
            ingested = self._ingest(rows)
            digestion = digest(
                ingested, self._vault, self._digestion, self._config_for(rows[0]), self._models
            )
            self._vault.add([each.episode for each in ingested])
            self._vault.link(digestion.links)
            links[again[0]] = [link for link in links.get(again[0], ()) if link.kind == "retracts"]
            self._digestion = digestion.state

    def _usable(self, logged: Logged) -> bool:
        stored: Mapping[str, Any] = self._log.setups.get(logged.setup)["settings"]
        unchanged = all(stored.get(key) == value for key, value in self._overrides.items())
        return unchanged and logged.embedder == self._embedder.identity

    def _ingest(self, rows: Sequence[Logged]) -> list[Ingested]:
        return ingest([row.episode.memory for row in rows], self._config_for(rows[0]), self._embedder)

    def _config_for(self, logged: Logged) -> RuntimeConfig:
        return self._config.replace(**ingest_settings(self._log.setups.get(logged.setup)) | self._overrides)
