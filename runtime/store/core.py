"""What every part of the journal shares: the log, the spaces and the config in force."""

from collections.abc import Collection, Mapping

import structlog

from runtime.config import FLAGS, RuntimeConfig
from runtime.models import Models
from runtime.store.recipes import as_stored
from runtime.store.retention import start_retention
from runtime.store.setups import describe
from vault.errors import ConflictError, InvalidInputError, StorageError
from vault.locks import Queues
from vault.log import Log
from vault.spaces import Spaces


class Core:
    def __init__(
        self, config: RuntimeConfig, log: Log, models: Models, *, pinned: Collection[str] = ()
    ) -> None:
        """`pinned` names the settings that no live flip may change."""
        self.base_config = config
        self.log = log
        self.models = as_stored(models, log, config)
        self.pinned = frozenset(pinned)
        embedder = self.models.embedder
        self.loaded = Spaces(log, embedder.identity, embedder.dimension, config.memory_budget_mb * 2**20)
        self._queues = Queues()
        self._configs: dict[frozenset[tuple[str, bool]], RuntimeConfig] = {frozenset(): config}
        self._setups: dict[tuple[bool, ...], str] = {}
        log.vectors.claim(embedder.identity)
        try:
            log.purge()
            self.loaded.purge()
        except StorageError as error:
            structlog.get_logger().warning("an interrupted erasure is still unfinished", code=error.code)
        start_retention(log, config)

    @property
    def config(self) -> RuntimeConfig:
        """The config in force. Flips are read from the log each time, so a replica's flip shows at once."""
        flips = self.log.flips.current()
        live = frozenset((flag, flips[flag]) for flag in FLAGS if flag in flips and flag not in self.pinned)
        if live not in self._configs:
            self._configs[live] = self.base_config.replace(**dict(live))
        return self._configs[live]

    def flip(self, flags: Mapping[str, bool | None], *, by: str | None = None) -> RuntimeConfig:
        """Change behaviour flags for every later turn, all or none. None drops a flag's flip."""
        for flag, value in flags.items():
            if flag not in FLAGS:
                raise InvalidInputError(f"only these flags flip live: {', '.join(FLAGS)}", param=flag)
            if flag in self.pinned and value is not None:
                message = f"{flag} is pinned by --set; restart without that to flip it live"
                raise ConflictError(message, param=flag, code="flag_pinned")
        self.log.flips.record(flags, by)
        return self.config

    def close(self) -> None:
        self.log.close()

    def _setup(self, config: RuntimeConfig) -> str:
        """The id under which the log holds a config that has been in force."""
        flags = tuple(getattr(config, flag) for flag in FLAGS)
        if flags not in self._setups:
            self._setups[flags] = self.log.setups.save(describe(config, self.models))
        return self._setups[flags]
