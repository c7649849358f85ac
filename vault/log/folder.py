"""A data folder: the SQLite log in it, and the lock that keeps a second server out."""

from contextlib import ExitStack, closing
from pathlib import Path

from filelock import FileLock, Timeout

from vault.errors import NotFoundError, StorageError
from vault.log.reserve import Reserve
from vault.log.schema import FORMAT, stored_format
from vault.log.sqlite import SqliteDatabase

LOG_FILE = "log.sqlite"
PARTIAL_FILE = f"{LOG_FILE}.partial"
"""What a backup is called until it is whole."""

_LOCK_FILE = "lock"


def open_folder(
    folder: Path, cleanup: ExitStack, *, read_only: bool, exclusive: bool, upgrading: bool
) -> SqliteDatabase:
    path, found, reserve = folder / LOG_FILE, 0, None
    try:
        if path.exists():
            if exclusive and not read_only:
                Reserve(folder).release_if_full()  # SQLite needs some room even to read
            with closing(SqliteDatabase(path, read_only=True)) as peek:
                found = stored_format(peek, peek)
        elif (folder / PARTIAL_FILE).exists():
            raise StorageError(
                f"{folder} holds a backup that did not finish, and no store. Run `fieldwalk backup` into it "
                "again, or use another backup",
                code="unfinished_backup",
            )
        elif read_only:
            raise NotFoundError(f"there is no Fieldwalk store in {folder}; check --data", param="data")
        else:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(folder / _LOCK_FILE, timeout=0, thread_local=False)
        if exclusive and not read_only:
            cleanup.enter_context(lock)
            reserve = Reserve(folder)
        elif upgrading and 0 < found < FORMAT:
            with lock:  # an older server could not go on with the upgraded store
                pass
    except Timeout:
        raise StorageError(
            f"the data folder {folder} is in use by another Fieldwalk process. Stop that one or choose "
            "another folder with --data; several servers can share a store only through --database-url",
            code="data_locked",
        ) from None
    except OSError as error:
        raise StorageError(f"cannot use {folder} as a data folder: {error.strerror}") from error
    return SqliteDatabase(path, read_only=read_only, reserve=reserve)
