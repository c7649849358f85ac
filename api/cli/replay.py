"""Rerun recorded turns against the memory as it stood at each one. Read-only, and safe beside a live server.

Without --set, every turn runs under its recorded settings and must reproduce its trace hash. With --set,
the report shows what those settings would have changed: turns newly refused, newly answered, reworded, or
the same from other evidence. No LLM is called, so the replies shown are the extractive ones. --profile,
--config and FIELDWALK_* supply only secrets: embedder=same-lm needs its key, and calls the upstream.

The report of --json:
  turns                 chat turns, those that only told something included
  changed               turns whose hash differs, other than unverifiable ones
  unverifiable          turns that differ with one of the excuses below
  null_lift_violations  turns that unified_ingest alone changed, before their session's first refusal under
                        either setting; counted when --set names that flag
  differences           each of those turns, with both replies
  recall_calls          before and after
  latency_ms            before and after: the median of the turns that asked, without the time spent
                        storing; the recorded figure includes whatever load the server was under

A turn's excuse:
  erasure  since its session began, something was erased from a space that the session read; or its prompt
           or its session's start has expired
  model    a model's files differ from the recorded ones, or the store has been reindexed
  engine   it was recorded by other code: the log holds the release and a digest of runtime/ and vault/
With --set, such a turn is also run under its own settings. If it reproduces there, it counts as changed.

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
