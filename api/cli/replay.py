"""Rerun recorded turns against the memory as it stood at each one. Read-only, and safe beside a live server.

Without --set, every turn runs under its recorded settings and must reproduce its trace hash. With --set,
the report shows what those settings would have changed. No LLM is called.

Exits 1 on a null-lift violation, or on any mismatch without --set that no erasure or upgrade explains.
"""

import json
from argparse import ArgumentParser, Namespace

from api.cli.options import add_config_options, add_store_options, open_store, resolve
from api.cli.progress import progress_bar
from api.cli.replay_view import show
from runtime.config.sources import parse_assignments
from runtime.replay import replay
from vault.errors import InvalidInputError


def configure(parser: ArgumentParser) -> None:
    add_store_options(parser)
    parser.add_argument("--space", action="append", help="only this space; repeatable (default: all)")
    parser.add_argument("--last", type=int, metavar="N", help="only the sessions of a space's latest N turns")
    parser.add_argument(
        "--all", action="store_true", help="show every difference, not the first of each kind"
    )
    parser.add_argument("--json", action="store_true", help="print the whole report as JSON")
    add_config_options(parser)


def run(args: Namespace) -> int:
    config = resolve(args).config
    if args.last is not None and args.last < 1:
        raise InvalidInputError("--last must be at least 1")
    overrides = parse_assignments(args.set)
    with open_store(args, config, read_only=True) as log, progress_bar("Replaying") as bar:
        report = replay(
            log, config, spaces=args.space, overrides=overrides, last=args.last, progress=bar.show
        )
    if args.json:
        print(json.dumps(report.as_json(), indent=2))
    else:
        show(report, everything=args.all)
    return 0 if report.passed else 1
