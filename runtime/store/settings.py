"""The settings in force: those given at the start, under the flags flipped since."""

from collections.abc import Collection, Mapping

from runtime.config import FLAGS, RuntimeConfig
from runtime.models import Models
from runtime.store.setups import describe
from vault.errors import ConflictError, InvalidInputError
from vault.log import Log


class LiveSettings:
    def __init__(self, base: RuntimeConfig, log: Log, models: Models, pinned: Collection[str]) -> None:
        self.base = base
        self._log, self._models, self._pinned = log, models, pinned
        self._configs: dict[frozenset[tuple[str, bool]], RuntimeConfig] = {frozenset(): base}
        self._setups: dict[tuple[bool, ...], str] = {}

    def current(self) -> RuntimeConfig:
        """Flips are read from the log each time, so a replica's flip shows at once."""
        flips = self._log.flips.current()
        live = frozenset((flag, flips[flag]) for flag in FLAGS if flag in flips and flag not in self._pinned)
        if live not in self._configs:
            self._configs[live] = self.base.replace(**dict(live))
        return self._configs[live]

    def flip(self, flags: Mapping[str, bool | None], *, by: str | None = None) -> RuntimeConfig:
        """Change behaviour flags for every later turn, all or none. None drops a flag's flip."""
        for flag, value in flags.items():
            if flag not in FLAGS:
                raise InvalidInputError(f"only these flags flip live: {', '.join(FLAGS)}", param=flag)
            if flag in self._pinned and value is not None:
                message = f"{flag} is pinned by --set; restart without that to flip it live"
                raise ConflictError(message, param=flag, code="flag_pinned")
        self._log.flips.record(flags, by)
        return self.current()

    def setup(self, config: RuntimeConfig) -> str:
        """The id under which the log holds a config that has been in force."""
        flags = tuple(getattr(config, flag) for flag in FLAGS)
        if flags not in self._setups:
            self._setups[flags] = self._log.setups.save(describe(config, self._models))
        return self._setups[flags]
