"""Load files and folders into a space.

Reads text, Markdown, PDF, CSV, ChatGPT and Claude exports (JSON or zip), OpenAI messages, ShareGPT and
what `fieldwalk export` writes. Every file is checked before any is stored. Importing again adds nothing,
and a changed document replaces its old passages.

Files go to a running server, or with --data straight into a data folder.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from api.cli.client import Connection, connect, space_path
from api.cli.options import add_client_options, add_config_options, add_store_options, open_store, resolve
from api.cli.progress import progress_bar
from api.http.limits import Limits
from api.importers import BrokenFileError
from api.importers.archive import pack, unpack
from api.importers.files import Found, Loaded, find, read
from api.importers.formats import SUFFIXES, is_zip
from api.importers.storing import Tally, store, total
from runtime.config import RuntimeConfig
from runtime.journal import Journal
from runtime.models import load_models
from vault.errors import FieldwalkError, InvalidInputError

Advance = Callable[[int], None]
Sink = Callable[[Loaded, Advance], list[Tally]]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="FILE", help="a file or a folder")
    parser.add_argument("--space", required=True, help="the space to import into")
    parser.add_argument(
        "--as",
        dest="alias",
        metavar="NAME",
        help="know this file or folder by NAME, not by its path, so that it is replaced even if it moves",
    )
    add_client_options(parser)
    add_store_options(parser)
    add_config_options(parser)
    # Only a store named on the command line is written to directly, so the defaults must not look like one.
    parser.set_defaults(default_url=parser.get_default("url"), url=None, data=None, database_url=None)


def run(args: Namespace) -> int:
    config = resolve(args).config
    Limits(config).name(args.space, "--space")
    if args.alias and len(args.paths) > 1:
        raise InvalidInputError("--as names one file or folder, but several were given")
    loaded = _load([file for path in args.paths for file in find(path, args.alias)], config)
    size = sum(parcel.size for file in loaded for parcel in file.parcels)
    tallies: list[Tally] = []
    with _sink(args, config) as sink, progress_bar("Importing", size) as bar:
        for file in loaded:
            for tally in sink(file, bar.advance):
                print(_line(tally))
                tallies.append(tally)
    if len(tallies) > 1:
        print(_line(total(tallies, "In all")))
    return 0


def _load(files: Sequence[Found], config: RuntimeConfig) -> list[Loaded]:
    """Read every file first, and report all the broken ones together."""
    loaded, problems = [], []
    with progress_bar("Reading", len(files)) as bar:
        for file in files:
            try:
                loaded.append(read(file, config))
            except BrokenFileError as error:
                problems.append(str(error))
            bar.advance(1)
    if problems:
        raise InvalidInputError("\n  ".join(["nothing was imported", *problems]))
    if not any(file.data for file in loaded):
        raise InvalidInputError(
            f"found nothing to import; a folder is searched for {' '.join(sorted(SUFFIXES))}"
        )
    return loaded


@contextmanager
def _sink(args: Namespace, config: RuntimeConfig) -> Iterator[Sink]:
    """Into the store that the command line names, and otherwise to a server."""
    if args.url and (args.data or args.database_url):
        raise InvalidInputError("give either --url, or --data or --database-url")
    if args.data or args.database_url:
        with open_store(args, config, exclusive=False) as log:
            journal = Journal(config, log, load_models(config))
            yield lambda file, advance: store(journal, args.space, file.parcels, file.found.source, advance)
    else:
        with connect(Namespace(url=args.url or args.default_url, api_key=args.api_key)) as server:
            yield lambda file, advance: _upload(server, args.space, file, advance, config)


def _upload(
    server: Connection, space: str, file: Loaded, advance: Advance, config: RuntimeConfig
) -> list[Tally]:
    if not file.data:
        return [Tally(parcel.name, 0, 0, 0, list(parcel.notes)) for parcel in file.parcels]
    form = {"name": file.found.name, "source": file.found.source}
    body = {"file": ("upload", _slimmed(file, config))}
    path, done = space_path(space, "imports"), 0
    try:
        for line in server.stream("POST", path, params={"progress": True}, data=form, files=body):
            if "files" in line:
                return [Tally(**tally) for tally in line["files"]]
            advance(line["done"] - done)
            done = line["done"]
    except FieldwalkError as error:
        if error.code == "unreachable":
            raise FieldwalkError(f"{error}, or import into a folder with --data") from error
        if error.code == "body_too_large":
            raise FieldwalkError(f"{file.found.name}: {error}; import it with --data") from error
        raise
    raise FieldwalkError(f"the server stopped while importing {file.found.name}; import it again")


def _slimmed(file: Loaded, config: RuntimeConfig) -> bytes:
    """A history near the limit of a request travels zipped, and without the export's pictures."""
    if len(file.data) < config.max_body_bytes // 2:
        return file.data
    if is_zip(file.data, file.found.name):
        return pack(unpack(file.data, SUFFIXES, config.max_unpacked_bytes))
    return (
        file.data if file.parcels[0].is_document else pack({f"{Path(file.found.name).stem}.json": file.data})
    )


def _line(tally: Tally) -> str:
    counts = {"added": tally.added, "unchanged": tally.unchanged, "removed": tally.removed}
    shown = [f"{count:,} {word}" for word, count in counts.items() if count or word == "added"]
    parts = [*(shown if any(counts.values()) or not tally.notes else ()), *tally.notes]
    line = f"{tally.name}: {', '.join(parts)}"
    return "".join(char if char.isprintable() else "?" for char in line)
