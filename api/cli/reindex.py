"""Embed every memory again with the configured embedder. Stop the servers first.

Give it the settings that the server will run with, such as --set embedder=NAME. If it is interrupted, run it
again: it carries on where it stopped, and no server starts until it has finished. Sessions keep their turns
and lose their context, because a field belongs to one vector space.
"""

from argparse import ArgumentParser, Namespace

from api.cli.options import add_config_options, add_store_options, open_store, resolve
from api.cli.progress import progress_bar
from runtime.models import load_models
from runtime.store.reindex import reindex


def configure(parser: ArgumentParser) -> None:
    add_store_options(parser)
    add_config_options(parser)


def run(args: Namespace) -> int:
    config = resolve(args).config
    open_store(args, config, read_only=True).close()  # a mistyped --data must not become a new store
    with open_store(args, config) as log:
        embedder = load_models(config.replace(reranker="none", reader="none")).embedder
        with progress_bar("Embedding", log.vectors.count_foreign(embedder.identity)) as bar:
            done = reindex(log, config, embedder, bar.advance)
    print(
        f"Embedded {done:,} {'memory' if done == 1 else 'memories'}. The store now uses {embedder.identity}"
    )
    return 0
