"""Copy the SQLite store in --data into the empty PostgreSQL database at --database-url.

Stop the server first. Everything moves in one transaction: memories with their vectors, turns, sessions,
API keys and flips. The data folder is left as it was.
"""

from argparse import ArgumentParser, Namespace

from api.cli.options import add_config_options, add_store_options, open_store, resolve
from api.cli.progress import progress_bar
from vault.errors import InvalidInputError
from vault.log import open_log
from vault.log.copies import copy_log, count_rows


def configure(parser: ArgumentParser) -> None:
    add_store_options(parser)
    add_config_options(parser)


def run(args: Namespace) -> int:
    config = resolve(args).config
    if config.database_url is None:
        raise InvalidInputError("name the database to move to with --database-url postgresql://...")
    open_log(args.data, read_only=True, as_stored=True).close()  # a mistyped --data must not become a store
    with (
        open_log(args.data, as_stored=True),  # for the folder's lock
        open_log(args.data, read_only=True) as source,
        open_store(args, config) as target,
    ):
        with progress_bar("Copying", count_rows(source)) as bar:
            copy_log(source, target, bar.advance)
        spaces = target.spaces()
    memories, turns = sum(space.memories for space in spaces), sum(space.turns for space in spaces)
    print(f"Copied to PostgreSQL. Spaces: {len(spaces):,}, memories: {memories:,}, turns: {turns:,}")
    print(
        f"Start the server with --database-url. Deletes there will not reach {args.data}, so remove it soon."
    )
    return 0
