"""Options that several commands share."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from runtime.config import RuntimeConfig
    from runtime.config.sources import ResolvedConfig
    from vault.log import Log

DEFAULT_PORT = 8000
DEFAULT_URL = f"http://127.0.0.1:{DEFAULT_PORT}"


def add_store_options(parser: ArgumentParser) -> None:
    """`--data` and `--database-url`: where the log is."""
    parser.add_argument(
        "--data",
        type=_path,
        metavar="DIR",
        default=_environment("DATA") or "fieldwalk-data",
        help="the data folder (default: $FIELDWALK_DATA or ./fieldwalk-data)",
    )
    parser.add_argument(
        "--database-url",
        metavar="URL",
        default=_environment("DATABASE_URL"),
        help="keep the log in PostgreSQL instead (default: $FIELDWALK_DATABASE_URL)",
    )


def add_config_options(parser: ArgumentParser) -> None:
    """`--profile`, `--config` and `--set`. Read them with `resolve`."""
    parser.add_argument(
        "--profile",
        metavar="NAME",
        default=_environment("PROFILE"),
        help="baseline or recommended (default: $FIELDWALK_PROFILE or baseline)",
    )
    parser.add_argument(
        "--config",
        type=_path,
        metavar="FILE",
        default=_environment("CONFIG"),
        help="a TOML file of settings (default: $FIELDWALK_CONFIG)",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="one setting, above every other source; repeatable",
    )


def add_client_options(parser: ArgumentParser, default_url: str | None = DEFAULT_URL) -> None:
    """`--url` and `--api-key`: how to reach a running server."""
    parser.add_argument(
        "--url",
        default=_environment("URL") or default_url,
        help=f"the server (default: $FIELDWALK_URL{f' or {default_url}' if default_url else ''})",
    )
    parser.add_argument(
        "--api-key",
        metavar="KEY",
        default=_environment("API_KEY"),
        help="its API key, if it asks for one (default: $FIELDWALK_API_KEY)",
    )


def resolve(args: Namespace) -> "ResolvedConfig":
    """The settings that the command line, the environment, the file and the profile give."""
    from runtime.config.sources import resolve_config  # pydantic is slow to import, and clients need none

    assignments = list(args.set)
    if getattr(args, "database_url", None) not in (None, _environment("DATABASE_URL")):
        assignments.append(f"database_url={args.database_url}")
    resolved = resolve_config(args.profile, args.config, os.environ, assignments)
    for name in resolved.ignored:
        print(f"fieldwalk: ignoring {name}, which is not a setting", file=sys.stderr)
    return resolved


def open_store(args: Namespace, config: "RuntimeConfig", **mode: bool) -> "Log":
    """The log in the config's database if it names one, else in `--data`. `mode` goes to `open_log`."""
    from vault.log import open_log

    url = config.database_url.get_secret_value() if config.database_url else None
    return open_log(args.data, url, **mode)


def _environment(name: str) -> str | None:
    return os.environ.get(f"FIELDWALK_{name}") or None


def _path(text: str) -> Path:
    return Path(text).expanduser()
