"""Files and folders on disk, read and named."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from api.importers.archive import is_hidden
from api.importers.decoding import storable
from api.importers.formats import SUFFIXES, read_file
from api.importers.parcel import BrokenFileError, Parcel, UnsupportedFileError, fingerprint
from runtime.config import RuntimeConfig


@dataclass(frozen=True, slots=True)
class Found:
    """`name` is what citations show. `source` is what a later version must share to replace this one."""

    path: Path
    name: str
    source: str
    in_folder: bool


@dataclass(frozen=True, slots=True)
class Loaded:
    """`data` is empty for a file that was passed over."""

    found: Found
    data: bytes
    parcels: Sequence[Parcel]


def find(path: Path, alias: str | None = None) -> list[Found]:
    """The file, or the files under the folder. A file is known by its full path unless it has an alias."""
    if not path.exists():
        raise BrokenFileError("there is no such file or folder", str(path))
    in_folder = path.is_dir()
    top = Path(alias or (path.resolve() if in_folder else path).name)
    if not in_folder and not top.suffix:
        top = Path(f"{top}{path.suffix}")  # the suffix picks the reader
    found = []
    for file in _walk(path) if in_folder else [path]:
        name = storable((top / file.relative_to(path)).as_posix())
        found.append(Found(file, name, name if alias else fingerprint([str(file.resolve())]), in_folder))
    return found


def read(file: Found, config: RuntimeConfig) -> Loaded:
    """The file's bytes and content. In a folder, one with nothing to import is only noted."""
    try:
        if file.in_folder and file.path.suffix.lower() not in SUFFIXES:
            raise UnsupportedFileError("not a kind of file that is read")
        data = file.path.read_bytes()
        return Loaded(file, data, read_file(data, file.name, config))
    except UnsupportedFileError as error:
        if not file.in_folder:
            raise
        return Loaded(file, b"", [Parcel(file.name, notes=[f"skipped: {error.cause}"])])
    except OSError as error:
        raise BrokenFileError(error.strerror or "cannot be read", file.name) from error


def _walk(folder: Path) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        raise BrokenFileError(error.strerror or "cannot be read", error.filename) from error

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not is_hidden([name]))
        files = (Path(parent, name) for name in sorted(names) if not is_hidden([name]))
        yield from (file for file in files if file.is_file())
