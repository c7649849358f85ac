"""Write memories and facts as JSONL, which `fieldwalk import` restores. Safe beside a live server.

An export holds the live memories and facts in order, the settings that chunked them, their links and
documents, the sources of remembered LLM replies, and the hashes of resent messages. Importing it keeps the
ids, embeds the text anew, and adds nothing the second time. From a file of several spaces,
`import --space NAME` takes that one. Beside a live server, an export may include writes made while it ran; a
backup is of one instant.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from api.cli.options import add_config_options, add_store_options, open_store, resolve
from api.cli.progress import progress_bar
from runtime.store.exports import export
from vault.errors import NotFoundError


def configure(parser: ArgumentParser) -> None:
    add_store_options(parser)
    parser.add_argument("--space", action="append", help="only this space; repeatable (default: all)")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    add_config_options(parser)


def run(args: Namespace) -> int:
    with open_store(args, resolve(args).config, read_only=True) as log:
        # A space that was erased whole still has the hashes that keep its messages from coming back.
        sizes = dict.fromkeys(log.message_hashes.spaces(), 0) | {
            space.name: space.memories for space in log.spaces()
        }
        names = list(dict.fromkeys(args.space or sorted(sizes)))
        if missing := [name for name in names if name not in sizes]:
            raise NotFoundError(f"there is no space named {missing[0]!r}", param="space")
        total = sum(sizes[name] for name in names)
        if args.output is None:
            if reconfigure := getattr(sys.stdout, "reconfigure", None):
                reconfigure(encoding="utf-8")
            sys.stdout.writelines(export(log, names))
            return 0
        with progress_bar("Exporting", total) as bar:
            _write_whole(args.output, export(log, names, bar.advance))
    print(f"Exported {total:,} {'memory' if total == 1 else 'memories'} to {args.output}")
    return 0


def _write_whole(path: Path, lines: Iterable[str]) -> None:
    """A failed export leaves no file that could pass for a complete one."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(lines)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
