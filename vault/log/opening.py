"""Opening the log, wherever it lives and whatever its format."""

from contextlib import ExitStack
from pathlib import Path

from vault.errors import InvalidInputError, NotFoundError, StorageError
from vault.log.database import Database
from vault.log.folder import open_folder
from vault.log.log import Log
from vault.log.older import temporary_copy
from vault.log.schema import FORMAT, stored_format, upgrade
from vault.log.sqlite import SqliteDatabase


def open_log(
    data: Path | None,
    database_url: str | None = None,
    *,
    read_only: bool = False,
    exclusive: bool = True,
    as_stored: bool = False,
) -> Log:
    """Open the log at `database_url`, else in the folder `data`, else in memory.

    `exclusive` turns away a second server on the folder. Without it, the log can be written beside one.
    An older format is upgraded: in place or, with `read_only`, in a temporary copy. `as_stored` leaves it
    as it is, for callers that need only the keys or the file.
    """
    folder = None if database_url or data is None else Path(data)
    with ExitStack() as cleanup:
        if database_url:
            database = _open_postgres(database_url, read_only)
        elif folder is not None:
            upgrading = not (read_only or as_stored)
            database = open_folder(
                folder, cleanup, read_only=read_only, exclusive=exclusive, upgrading=upgrading
            )
        else:
            database = SqliteDatabase(None)
        cleanup.callback(database.close)
        found = stored_format(database, database)
        if read_only and not found:
            raise NotFoundError("there is no Fieldwalk store here; `fieldwalk serve` sets one up")
        if found < FORMAT and not (found and as_stored):
            if read_only:
                database = cleanup.enter_context(temporary_copy(database, found))
            upgrade(database)
        return Log(database, folder, cleanup.pop_all(), locked=exclusive and not read_only, new=not found)


def _open_postgres(url: str, read_only: bool) -> Database:
    if not url.startswith(("postgresql://", "postgres://")):
        raise InvalidInputError("the database URL must start with postgresql://", param="database_url")
    try:
        from vault.log.postgres import PostgresDatabase
    except ImportError as error:
        raise StorageError(
            'PostgreSQL needs the `postgres` extra: run pip install ".[postgres]" in the Fieldwalk checkout'
        ) from error
    return PostgresDatabase(url, read_only=read_only)
