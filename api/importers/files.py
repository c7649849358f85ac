"""Files and folders on disk, named and loaded."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path, PurePosixPath

from api.importers.archive import is_hidden, pack
from api.importers.bundles import by_products, is_zipped_chats, slack_users, zip_contents
from api.importers.decoding import storable
from api.importers.parcel import BrokenFileError, UnsupportedFileError, fingerprint, inside
from api.importers.readers import SUFFIXES
from api.importers.reading import Allowance
from api.importers.storing import document_id
from runtime.config import RuntimeConfig
from runtime.store.exports import is_export


@dataclass(frozen=True, slots=True)
class Found:
    """`name` is what citations show. `source` is what a later version must share to replace this one.

    `place` is its path within the folder that was named, if one was. `unread` says why it is passed over.
    A Slack channel is a folder whose `parts` are read together.
    """

    path: Path
    name: str
    source: str
    place: str | None = None
    unread: str | None = None
    parts: Sequence[Path] = ()


def find(path: Path, alias: str | None = None) -> list[Found]:
    """The file, or the files under the folder. A file is known by its full path unless it has an alias."""
    if not path.exists():
        raise BrokenFileError("there is no such file or folder", str(path))
    if not path.is_dir():
        given = Path(alias or path.name)
        shown = storable(
            f"{given.as_posix()}{'' if given.suffix else path.suffix}"
        )  # the suffix picks the reader
        return [Found(path, shown, shown if alias else _by_path(path))]
    places = [file.relative_to(path).as_posix() for file in _walk(path)]
    # With its own name, so that a part of an export is known for one.
    within = {place: f"{path.resolve().name}/{place}" for place in places}
    beside, present = by_products(list(within.values())), set(places)
    found = []
    for channel, group in groupby(places, lambda place: _channel(place, present)):
        if channel:
            days = [path / place for place in group]
            name, source = _named(path, channel, alias)
            users = path / channel / ".." / "users.json"
            found.append(Found(path / channel, name, source, channel, parts=[users, *days]))
            continue
        for place in group:
            unread = "not part of the export's chats" if within[place] in beside else _unread(place)
            found.append(Found(path / place, *_named(path, place, alias), storable(place), unread))
    return found


def load(file: Found, config: RuntimeConfig) -> bytes:
    """The file's bytes. A large zip comes without what is not read, such as an export's pictures."""
    with inside(file.name):
        if file.unread:
            raise UnsupportedFileError(file.unread)
        try:
            return _load(file, Allowance(config))
        except OSError as error:
            raise BrokenFileError(error.strerror or "cannot be read") from error


def ids_if_gone(folder: Path, alias: str | None, name: str) -> Iterator[str]:
    """The ids that a document of this name would have, had it come from a file that the folder has lost.

    A name opens with that of the folder that was imported, which may have been this one or another near it.
    """
    parts = PurePosixPath(name).parts
    for place in ("/".join(parts[first:]) for first in range(len(parts))):
        if not os.path.lexists(folder / place):
            yield document_id(_named(folder, place, alias)[1])


def _load(file: Found, allowance: Allowance) -> bytes:
    size = sum(path.stat().st_size for path in file.parts or [file.path])
    if file.parts:
        allowance.check_unpacked(size)
        users, *days = file.parts
        channel = {storable(f"{file.path.name}/{day.name}"): day.read_bytes() for day in days}
        return pack({users.name: users.read_bytes(), **channel})
    with file.path.open("rb") as stream:
        if size > allowance.config.max_file_bytes and file.path.suffix.lower() == ".zip":
            return pack(zip_contents(stream, SUFFIXES, allowance))
        if not is_export(stream.peek()):
            allowance.check_unpacked(size)
        return stream.read()


def _named(folder: Path, place: str, alias: str | None) -> tuple[str, str]:
    name = storable(Path(alias or folder.resolve().name, place).as_posix())
    return name, name if alias else _by_path(folder / place)


def _by_path(file: Path) -> str:
    return fingerprint([str(file.resolve())])


def _channel(place: str, present: Collection[str]) -> str | None:
    return place.rpartition("/")[0] if slack_users(place) in present else None


def _unread(place: str) -> str | None:
    known = PurePosixPath(place).suffix.lower() in SUFFIXES or is_zipped_chats(place)
    return None if known else "not a kind of file that is read"


def _walk(folder: Path) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        raise BrokenFileError(error.strerror or "cannot be read", error.filename) from error

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not is_hidden([name]))
        files = (Path(parent, name) for name in sorted(names) if not is_hidden([name]))
        yield from (file for file in files if file.is_file())
