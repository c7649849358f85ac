"""Load files and folders into a space.

Reads text, Markdown, HTML, PDF, Word, PowerPoint, Excel, CSV, mail, the exports of ChatGPT, Claude, Slack and
WhatsApp, OpenAI messages, ShareGPT and what `fieldwalk export` writes. Every file is checked before any is
stored: a broken or encrypted one stores nothing and exits with 2. In a folder or a zip, a sound file with
nothing to import is skipped and reported. Each file is one transaction, so after an interruption run the
command again.

Files go to a running server, where a large export is sent zipped and without its pictures. With --data or
--database-url they go straight into the store, and max_body_bytes does not apply; pass its server's
--profile, --config and --set too.

What is read:
  text            headings are underlined; a file of an unknown kind that you name is read as text
  RST             also as .txt; Sphinx's directives keep their text; included files and raw HTML are left out
  Markdown        comments are left out, and front matter becomes metadata
  HTML, DOCX      navigation, and hidden or struck text, are left out
  PPTX            each slide with its notes and its charts' figures
  PDF             tables are found by their rules or alignment; pages without text are reported
  tables          a row is written as "name: Ada; role: surgeon"; there may be another delimiter, blank rows,
                  titles above the header, a repeated header, a row of units, or no header
  FAQs            are known by their column names or question marks; the question is the title
  mail            a thread is a session; attachments and what a reply quotes are left out
  chats           without system prompts, tool traffic, reasoning and pictures; ChatGPT's and Claude's by
                  their live branch; Claude's attachments and projects become documents
  message lists   `name` is the speaker, and `at`, `timestamp` or `created_at` the time
  folders, zips   hidden files are ignored, and so are inner zips other than chats
Text may be UTF-8, UTF-16, UTF-32, or in a common Windows or East Asian code page. A section of over 8,000
characters is cut between its units, and a message over max_text_chars is stored in parts.

What a citation carries, from the first that gives it:
  ref    the file and the place in it, such as handbook.md#leave or manual.pdf#page=3
  title  front matter, the heading over the whole file, the file's properties, its name
  at     front matter, a page's meta tags, the file's properties, the time of import
  url    front matter, a page's canonical link, a FAQ's url column, --base-url
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from api.cli.options import add_client_options, add_config_options, add_store_options, resolve
from api.cli.progress import Bar, progress_bar
from api.cli.sinks import Checked, Sink, open_sink
from api.cli.tables import printable
from api.http.limits import Limits
from api.importers import BrokenFileError, UnsupportedFileError, read_file
from api.importers.files import Found, find, ids_if_gone, load
from api.importers.links import check_base_url
from api.importers.readers import SUFFIXES
from api.importers.reading import Options
from api.importers.storing import Tally, document_id, total
from runtime.config import RuntimeConfig
from vault.errors import InvalidInputError

_KEPT_PASSAGES = 10_000  # beyond these, a file is read again when its turn comes


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="FILE", help="a file or a folder")
    parser.add_argument("--space", required=True, help="the space to import into")
    parser.add_argument(
        "--as",
        dest="alias",
        metavar="NAME",
        help="know this file or folder by NAME, not by its path, so that it is replaced even if it moves",
    )
    parser.add_argument(
        "--sync", action="store_true", help="also erase the documents whose files are gone from the folder"
    )
    parser.add_argument("--dry-run", action="store_true", help="show what would be done, and change nothing")
    parser.add_argument(
        "--base-url",
        metavar="URL",
        help="where the files are published, for citations' links; may hold {path}, or {page} for no suffix",
    )
    parser.add_argument(
        "--date-order",
        choices=("dmy", "mdy"),
        help="how a WhatsApp export writes dates, if they do not show it",
    )
    add_client_options(parser)
    add_store_options(parser)
    add_config_options(parser)
    # Only a store named on the command line is written to directly, so the defaults must not look like one.
    parser.set_defaults(default_url=parser.get_default("url"), url=None, data=None, database_url=None)


def run(args: Namespace) -> int:
    config = resolve(args).config
    Limits(config).name(args.space, "--space")
    check_base_url(args.base_url, "--base-url")
    if args.alias and len(args.paths) > 1:
        raise InvalidInputError("--as names one file or folder, but several were given")
    files = _check([file for path in args.paths for file in find(path, args.alias)], args, config)
    for path in args.paths if args.sync else ():
        _check_sync(path, files)
    tallies: list[Tally] = []
    size = sum(file.size for file in files)
    with open_sink(args, config) as sink, progress_bar("Importing", size) as bar:
        for file in files:
            for tally in sink.put(file, bar.advance) if file.size else [_skipped(file.found)]:
                print(_line(tally))
                tallies.append(tally)
        for tally in _sync(sink, files, args) if args.sync else ():
            print(_line(tally))
            tallies.append(tally)
    if len(tallies) > 1:
        print(_line(total(tallies, "In all")))
    if args.dry_run:
        print("This was a dry run: nothing has changed.")
    return 0


def _check(files: Sequence[Found], args: Namespace, config: RuntimeConfig) -> list[Checked]:
    """Read every file first, and report all the broken ones together."""
    checked, problems, passages = [], [], 0
    with progress_bar("Reading", len(files)) as bar:
        for done, file in enumerate(files):
            options = Options(file.place, args.base_url, args.date_order)
            shown = replace(options, progress=partial(_show, bar, done, len(files)))
            try:
                parcels = read_file(load(file, config), file.name, config, shown)
                passages += (size := sum(parcel.size for parcel in parcels))
                keep = passages <= _KEPT_PASSAGES or len(files) == 1
                checked.append(Checked(file, options, size, parcels if keep else None))
                del parcels
            except BrokenFileError as error:
                if isinstance(error, UnsupportedFileError) and file.place:
                    checked.append(Checked(replace(file, unread=error.cause), options, 0, None))
                else:
                    problems.append(str(error))
            bar.show(done + 1, len(files))
    if problems:
        raise InvalidInputError("\n  ".join(["nothing was imported", *problems]))
    if not passages:
        searched = f"found nothing to import; a folder is searched for {' '.join(sorted(SUFFIXES))}"
        raise InvalidInputError(
            "\n  ".join([searched, *(_line(_skipped(file.found)) for file in checked[:5])])
        )
    return checked


def _show(bar: Bar, done: int, files: int, share: float) -> None:
    bar.show(done + share, files)


def _check_sync(folder: Path, files: Sequence[Checked]) -> None:
    """An empty folder is more likely a failed checkout or mount than a wish to erase everything."""
    if not folder.is_dir():
        raise InvalidInputError(f"--sync keeps a folder in step, but {folder} is a file")
    if not any(file.size and file.found.path.is_relative_to(folder) for file in files):
        raise InvalidInputError(f"found nothing to import in {folder}, so nothing was removed either")


def _sync(sink: Sink, files: Sequence[Checked], args: Namespace) -> Iterator[Tally]:
    """Erase the documents of files that are gone, or that have lost all their text."""
    emptied = {
        document_id(file.found.source)
        for file in files
        if not file.size and file.found.path.suffix.lower() in SUFFIXES
    }
    for document in sorted(sink.documents(), key=lambda document: document.name):
        gone = {found for folder in args.paths for found in ids_if_gone(folder, args.alias, document.name)}
        if document.id in gone or document.id in emptied:
            if not args.dry_run:
                sink.delete(document)
            yield Tally(document.name, 0, 0, document.passages, ["gone from the folder"])


def _skipped(file: Found) -> Tally:
    return Tally(file.name, 0, 0, 0, [f"skipped: {file.unread}"])


def _line(tally: Tally) -> str:
    counts = {"added": tally.added, "unchanged": tally.unchanged, "removed": tally.removed}
    with_added = tally.unchanged or not tally.notes
    shown = [
        f"{count:,} {word}" for word, count in counts.items() if count or (word == "added" and with_added)
    ]
    return printable(f"{tally.name}: {', '.join([*shown, *tally.notes])}")
