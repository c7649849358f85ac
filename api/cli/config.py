"""Print each setting and where its value came from, as `fieldwalk serve` would see it with these options.

Live flips are read from the store, if there is one. Secrets are masked.
"""

import json
from argparse import ArgumentParser, Namespace

from api.cli.options import add_config_options, add_store_options, open_store, resolve
from api.cli.tables import format_table
from runtime.config import FLAGS, RuntimeConfig
from runtime.config.sources import printable
from vault.errors import NotFoundError


def configure(parser: ArgumentParser) -> None:
    add_store_options(parser)
    add_config_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> int:
    resolved = resolve(args)
    resolved = resolved.with_flips(_flips(args, resolved.config))
    values = printable(resolved.config)
    keys = [*FLAGS, *sorted(values.keys() - FLAGS)]
    if args.json:
        print(
            json.dumps(
                {key: {"value": values[key], "source": resolved.origins[key]} for key in keys}, indent=2
            )
        )
    else:
        rows = [(key, json.dumps(values[key], ensure_ascii=False), resolved.origins[key]) for key in keys]
        print(format_table(("SETTING", "VALUE", "SOURCE"), rows))
    return 0


def _flips(args: Namespace, config: RuntimeConfig) -> dict[str, bool]:
    try:
        with open_store(args, config, read_only=True) as log:
            return log.flips.current()
    except NotFoundError:
        return {}
