"""Where settings come from.

Strongest first: `--set`, a live flip, `FIELDWALK_*`, the TOML file, the profile. Flips are kept in the log,
and the journal lays them over what is resolved here.
"""

import difflib
import json
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, get_args, get_origin

from pydantic import ValidationError

from runtime.config import PROFILES, RuntimeConfig
from vault.errors import InvalidInputError

PREFIX = "FIELDWALK_"
COMMAND_VARIABLES = ("data", "profile", "config", "url", "api_key")
"""Variables under the prefix that stand for a command's options and are not settings."""


@dataclass(frozen=True)
class ResolvedConfig:
    """A config with the origin of each value.

    `pinned` holds the keys given by `--set`, and `ignored` the prefixed variables that resemble no setting.
    """

    config: RuntimeConfig
    origins: Mapping[str, str]
    pinned: frozenset[str] = frozenset()
    ignored: tuple[str, ...] = ()

    def with_flips(self, flips: Mapping[str, bool]) -> Self:
        live = {flag: value for flag, value in flips.items() if flag not in self.pinned}
        origins = {**self.origins, **dict.fromkeys(live, "live flip")}
        return replace(self, config=self.config.replace(**live), origins=origins)


def resolve_config(
    profile: str | None = None,
    file: Path | None = None,
    environ: Mapping[str, str] | None = None,
    assignments: Iterable[str] = (),
) -> ResolvedConfig:
    """Lay the sources over one another. The file may name a `profile`, unless one is given here."""
    from_file = _read_file(file) if file else {}
    named = str(from_file.pop("profile", "baseline"))
    profile = profile or named
    base = RuntimeConfig.from_profile(profile)
    from_environment, ignored = _read_environment(environ or {})
    pinned = parse_assignments(assignments)
    origins = (
        dict.fromkeys(RuntimeConfig.model_fields, "default")
        | dict.fromkeys(PROFILES[profile], f"profile {profile}")
        | dict.fromkeys(from_file, f"file {file}")
        | {key: f"environment {PREFIX}{key.upper()}" for key in from_environment}
        | dict.fromkeys(pinned, "--set")
    )
    config = apply_settings(base, from_file | from_environment | pinned, origins)
    return ResolvedConfig(config, origins, frozenset(pinned), ignored)


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """`KEY=VALUE` words as settings. Lists and tables are written as JSON."""
    settings = {}
    for assignment in assignments:
        written, equals, text = assignment.partition("=")
        key = written.strip().replace("-", "_")
        check_key(key, "--set")
        if not equals:
            raise InvalidInputError(f"--set takes KEY=VALUE, but {key} has no value", param=key)
        settings[key] = _parse_value(key, text)
    return settings


def apply_settings(
    config: RuntimeConfig, settings: Mapping[str, Any], origins: Mapping[str, str] | None = None
) -> RuntimeConfig:
    """`config` with `settings` changed. An error names the key and never its value, which may be secret."""
    origins = origins or {}
    for key in settings:
        check_key(key, origins.get(key))
    try:
        return config.replace(**settings)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        key = place.partition(".")[0]
        subject = f"setting {place}{_bracketed(origins.get(key))}" if place else "settings"
        reason = problem["msg"].removeprefix("Value error, ")
        raise InvalidInputError(f"invalid {subject}: {reason}", param=key or None) from None


def printable(config: RuntimeConfig) -> dict[str, Any]:
    """The settings as JSON values, with secrets masked: a `SecretStr`, or a password inside a URL."""
    return {key: _mask_password(value) for key, value in config.model_dump(mode="json").items()}


def _mask_password(value: Any) -> Any:
    if not isinstance(value, str) or "://" not in value or "@" not in value:
        return value
    return f"{value.partition('://')[0]}://**********@{value.rpartition('@')[2]}"


def _read_file(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InvalidInputError(f"cannot read the config file {file}: {error.strerror}") from error
    except ValueError as error:
        raise InvalidInputError(f"{file} is not valid TOML: {error}") from error


def _read_environment(environ: Mapping[str, str]) -> tuple[dict[str, Any], tuple[str, ...]]:
    """A near miss is an error. Other names pass, since Kubernetes sets some for a service of this name."""
    settings, ignored = {}, []
    for name, text in environ.items():
        key = name.removeprefix(PREFIX).lower()
        if not name.startswith(PREFIX) or key in COMMAND_VARIABLES or not text:
            continue
        if key in RuntimeConfig.model_fields:
            settings[key] = _parse_value(key, text)
        elif close := difflib.get_close_matches(
            key, [*RuntimeConfig.model_fields, *COMMAND_VARIABLES], 1, 0.8
        ):
            raise InvalidInputError(f"unknown variable {name}; did you mean {PREFIX}{close[0].upper()}?")
        else:
            ignored.append(name)
    return settings, tuple(ignored)


def _parse_value(key: str, text: str) -> Any:
    """Scalars stay text for pydantic to convert, so that `reader=none` and a key of digits remain strings."""
    annotation = RuntimeConfig.model_fields[key].annotation
    if type(None) in get_args(annotation) and text in ("", "null"):
        return None
    if get_origin(annotation) not in (tuple, list, frozenset, dict):
        return text
    if not text.lstrip().startswith(("[", "{")):
        return [part.strip() for part in text.split(",") if part.strip()]
    try:
        return json.loads(text)
    except ValueError as error:
        raise InvalidInputError(f"the value of {key} is not valid JSON: {error}", param=key) from error


def check_key(key: str, origin: str | None = None) -> None:
    if key in RuntimeConfig.model_fields:
        return
    close = difflib.get_close_matches(key.lower(), RuntimeConfig.model_fields, 1)
    hint = f"did you mean {close[0]}?" if close else "`fieldwalk config` lists them all"
    if key in COMMAND_VARIABLES:
        hint = f"give it as --{key.replace('_', '-')} or {PREFIX}{key.upper()}"
    raise InvalidInputError(f"unknown setting {key!r}{_bracketed(origin)}; {hint}", param=key)


def _bracketed(origin: str | None) -> str:
    return f" ({origin})" if origin else ""
