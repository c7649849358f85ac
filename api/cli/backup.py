"""Copy the whole store, as it stands at one instant, into a new folder. Safe beside a live server.

The copy is a data folder: to restore it, run `fieldwalk serve --data FOLDER`. Indexes are left out, and
built again. No command opens the folder of a backup that did not finish.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from api.cli.options import add_config_options, add_store_options, open_store, resolve
from vault.log.copies import back_up


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder")
    add_store_options(parser)
    add_config_options(parser)


def run(args: Namespace) -> int:
    with open_store(args, resolve(args).config, read_only=True, as_stored=True) as log:
        file = back_up(log, args.folder)
    print(f"Backed up {args.data} to {args.folder} ({file.stat().st_size / 1e6:,.1f} MB)")
    return 0
