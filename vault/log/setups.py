"""Setups: the settings and versions under which a turn ran or a memory was ingested, each stored once."""

from vault.errors import StorageError
from vault.log.codec import digest, pack, to_text, unpack
from vault.log.database import Database
from vault.log.turns import Json


class Setups:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[str, Json] = {}

    def save(self, setup: Json) -> str:
        body = pack(setup, canonical=True)
        setup_id = digest(to_text(body))[:16]
        if setup_id not in self._known:
            with self._database.transaction() as transaction:
                transaction.run("INSERT INTO setups VALUES (?, ?) ON CONFLICT DO NOTHING", setup_id, body)
            self._known[setup_id] = unpack(body)
        return setup_id

    def get(self, setup_id: str) -> Json:
        if setup_id not in self._known:
            rows = self._database.run("SELECT body FROM setups WHERE id = ?", setup_id)
            if not rows:
                raise StorageError(f"the log is damaged: it refers to a missing setup {setup_id}")
            self._known[setup_id] = unpack(rows[0][0])
        return self._known[setup_id]
