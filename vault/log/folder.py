"""A data folder: the SQLite log in it, and the lock that keeps a second server out."""

from contextlib import ExitStack, closing
from pathlib import Path

from filelock import FileLock, Timeout

from vault.errors import NotFoundError, StorageError
from vault.log.schema import stored_format
from vault.log.sqlite import SqliteDatabase

LOG_FILE = "log.sqlite"
_LOCK_FILE = "lock"


def open_folder(folder: Path, cleanup: ExitStack, *, read_only: bool, exclusive: bool) -> SqliteDatabase:
    path = folder / LOG_FILE
    try:
        if path.exists():
            with closing(SqliteDatabase(path, read_only=True)) as peek:
                stored_format(peek, peek)
        elif read_only:
            raise NotFoundError(f"there is no Fieldwalk store in {folder}; check --data", param="data")
        else:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if exclusive and not read_only:
            cleanup.enter_context(FileLock(folder / _LOCK_FILE, timeout=0, thread_local=False))
    except Timeout:
        raise StorageError(
            f"the data folder {folder} is in use by another Fieldwalk process. Stop that one or choose "
            "another folder with --data; several servers can share a store only through --database-url",
            code="data_locked",
        ) from None
    except OSError as error:
        raise StorageError(f"cannot use {folder} as a data folder: {error.strerror}") from error
    return SqliteDatabase(path, read_only=read_only)
