"""Where an import goes: to a running server, or straight into a store."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

from api.cli.client import RunningServer, connect, space_path
from api.cli.documents import listed
from api.cli.options import open_store
from api.importers import Parcel, read_file
from api.importers.archive import pack
from api.importers.files import Found, load
from api.importers.formats import slimmed
from api.importers.readers import SUFFIXES
from api.importers.reading import Options
from api.importers.storing import Tally, plan, store
from fieldwalk.reports import StoredDocument
from runtime.config import RuntimeConfig
from runtime.models import load_models
from runtime.store import Journal
from runtime.store.documents import stored_documents
from vault.errors import FieldwalkError, InvalidInputError
from vault.log import Log, open_log

Advance = Callable[[int], None]


@dataclass(frozen=True, slots=True)
class Checked:
    """A file that has been read once. `parcels` is None where keeping them would take too much memory."""

    found: Found
    options: Options
    size: int
    parcels: Sequence[Parcel] | None


class Sink(Protocol):
    def put(self, file: Checked, advance: Advance) -> list[Tally]: ...

    def documents(self) -> list[StoredDocument]: ...

    def delete(self, document: StoredDocument) -> None: ...


@contextmanager
def open_sink(args: Namespace, config: RuntimeConfig) -> Iterator[Sink]:
    """The store that the command line names, and otherwise a server."""
    if args.url and (args.data or args.database_url):
        raise InvalidInputError("give either --url, or --data or --database-url")
    if args.data or args.database_url:
        with _open(args, config) as log:
            yield _Store(log, args.space, config, args.dry_run)
    else:
        with connect(Namespace(url=args.url or args.default_url, api_key=args.api_key)) as server:
            sink = _Server(server, args.space, config, args.dry_run)
            if args.dry_run:  # a server too old to list documents would ignore `dry_run`, and store
                server.call("GET", space_path(args.space, "documents"), params={"limit": 1})
            yield sink


def _open(args: Namespace, config: RuntimeConfig) -> Log:
    if not args.dry_run:
        return open_store(args, config, exclusive=False)
    is_new = not config.database_url and not (args.data.is_dir() and any(args.data.iterdir()))
    return open_log(None) if is_new else open_store(args, config, read_only=True)


@dataclass(frozen=True)
class _Store:
    log: Log
    space: str
    config: RuntimeConfig
    dry_run: bool

    @cached_property
    def _journal(self) -> Journal:
        return Journal(self.config, self.log, load_models(self.config))

    def put(self, file: Checked, advance: Advance) -> list[Tally]:
        found = file.found
        parcels = file.parcels or read_file(load(found, self.config), found.name, self.config, file.options)
        if self.dry_run:
            return plan(self.log, self.space, parcels, found.source)
        return store(self._journal, self.space, parcels, found.source, advance)

    def documents(self) -> list[StoredDocument]:
        return list(stored_documents(self.log, self.space))

    def delete(self, document: StoredDocument) -> None:
        self._journal.forget_document(self.space, document.id)


@dataclass(frozen=True)
class _Server:
    server: RunningServer
    space: str
    config: RuntimeConfig
    dry_run: bool

    def put(self, file: Checked, advance: Advance) -> list[Tally]:
        name, options = file.found.name, file.options
        told = {"path": options.path, "base_url": options.base_url, "date_order": options.date_order}
        form = {
            "name": name,
            "source": file.found.source,
            **{key: value for key, value in told.items() if value},
        }
        params = {"dry_run" if self.dry_run else "progress": True}
        body, done = {"file": ("upload", self._body(file.found))}, 0
        try:
            for line in self.server.stream(
                "POST", space_path(self.space, "imports"), params=params, data=form, files=body
            ):
                if "files" in line:
                    return [Tally(**tally) for tally in line["files"]]
                advance(line["done"] - done)
                done = line["done"]
        except FieldwalkError as error:
            if error.code == "unreachable":
                raise FieldwalkError(f"{error}, or import into a folder with --data") from error
            if error.code == "body_too_large":
                raise FieldwalkError(f"{name}: {error}; import it with --data") from error
            raise
        raise FieldwalkError(f"the server stopped while importing {name}; import it again")

    def documents(self) -> list[StoredDocument]:
        return listed(self.server, self.space)

    def delete(self, document: StoredDocument) -> None:
        self.server.call("DELETE", space_path(self.space, "documents", document.id))

    def _body(self, file: Found) -> bytes:
        """Near the limit of a request, pictures stay behind and a history travels zipped."""
        data = load(file, self.config)
        if len(data) < self.config.max_body_bytes // 2:
            return data
        if slim := slimmed(data, file.name, self.config):
            return slim
        is_document = read_file(data, file.name, self.config)[0].is_document
        return (
            data
            if is_document
            else pack(
                {Path(file.name).name if Path(file.name).suffix.lower() in SUFFIXES else "chats.json": data}
            )
        )
