"""Run the server, with its console at /, until SIGTERM or Ctrl-C. Logs are JSON lines on standard error."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

import structlog

from api.cli.options import DEFAULT_PORT, add_config_options, add_store_options, open_store, resolve
from api.version import VERSION
from runtime.config.sources import ResolvedConfig
from vault.errors import InvalidInputError
from vault.log import Log

logger = structlog.get_logger()

_YOUNG_OBJECTS = 10_000
"""A request holds a few thousand at once. At Python's usual 700, each would set the garbage collector off."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to bind (default: %(default)s)")
    parser.add_argument(
        "--port", type=int, default=DEFAULT_PORT, help="0 picks a free one (default: %(default)s)"
    )
    add_store_options(parser)
    add_config_options(parser)


def run(args: Namespace) -> int:
    resolved = resolve(args)
    with open_store(args, resolved.config) as log:
        _serve(args, resolved, log)
    logger.info("stopped")
    return 0


def _serve(args: Namespace, resolved: ResolvedConfig, log: Log) -> None:
    # Imported late, so that a misspelt setting or a locked folder is reported without the wait.
    with _long_lived():
        from api.http.app import create_app
        from api.http.guard import is_loopback
        from api.http.listen import bind, serve_until_stopped, url_of
        from api.http.logs import configure_logging

    config = resolved.config
    configure_logging(config.log_level)
    if not is_loopback(args.host) and not log.keys.exist():
        _check_exposure(args.host, config.allow_unauthenticated)
    with bind(args.host, args.port) as listener:
        logger.info("loading_models", version=VERSION)
        app = create_app(resolved, log)
        gc.set_threshold(_YOUNG_OBJECTS)
        listener.listen()
        _announce(url_of(listener))
        serve_until_stopped(app, listener, config.shutdown_seconds)


@contextmanager
def _long_lived() -> Iterator[None]:
    """What is made here lasts as long as the process, so the garbage collector need never visit it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _check_exposure(host: str, allowed: bool) -> None:
    if not allowed:
        raise InvalidInputError(
            f"refusing to serve {host} without API keys: make one with `fieldwalk keys create NAME --admin`, "
            "or pass --set allow_unauthenticated=true to let in whoever reaches the port"
        )
    logger.warning("serving_without_keys", host=host)


def _announce(url: str) -> None:
    logger.info("listening", url=url)
    if sys.stdout.isatty():
        print(f"\nFieldwalk is ready. Open {url} in a browser.\n")
