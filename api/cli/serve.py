"""Run the server, with its console at /, until SIGTERM or Ctrl-C. Logs are JSON lines on standard error."""

import gc
import sys
from argparse import ArgumentParser, Namespace

from api.cli.options import DEFAULT_PORT, add_config_options, add_store_options, open_store, resolve
from vault.errors import InvalidInputError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to bind (default: %(default)s)")
    parser.add_argument(
        "--port", type=int, default=DEFAULT_PORT, help="0 picks a free one (default: %(default)s)"
    )
    add_store_options(parser)
    add_config_options(parser)


def run(args: Namespace) -> int:
    resolved = resolve(args)
    config = resolved.config

    # These take a second to import; `--help` and a misspelt setting are answered first.
    import structlog

    from api.http.app import create_app
    from api.http.guard import is_loopback
    from api.http.listen import bind, serve_until_stopped, url_of
    from api.http.logs import configure_logging

    configure_logging(config.log_level)
    logger = structlog.get_logger()
    with bind(args.host, args.port) as listener, open_store(args, config) as log:
        if not is_loopback(listener.getsockname()[0]) and not log.keys.exist():
            _check_exposure(args.host, config.allow_unauthenticated)
            logger.warning("serving_without_keys", host=args.host)
        app = create_app(resolved, log)
        gc.freeze()  # Libraries and models live as long as the process; collections need not visit them.
        listener.listen()
        logger.info("listening", url=url_of(listener))
        if sys.stdout.isatty():
            print(f"\nFieldwalk is ready. Open {url_of(listener)} or run `fieldwalk chat`.\n")
        serve_until_stopped(app, listener, config.shutdown_seconds)
    logger.info("stopped")
    return 0


def _check_exposure(host: str, allowed: bool) -> None:
    if not allowed:
        raise InvalidInputError(
            f"refusing to serve {host} without API keys: make one with `fieldwalk keys create NAME --admin`, "
            "or pass --set allow_unauthenticated=true to let in whoever reaches the port"
        )
