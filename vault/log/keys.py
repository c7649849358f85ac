"""API keys. A key is 256 random bits, so a plain SHA-256 is all that its stored form needs."""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from vault.errors import NotFoundError
from vault.log.codec import pack, to_bytes, unpack
from vault.log.database import Database


@dataclass(frozen=True, slots=True)
class ApiKey:
    id: str
    name: str
    scope: Mapping[str, Any]
    created: datetime
    revoked: datetime | None = None


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, name: str, scope: Mapping[str, Any]) -> tuple[ApiKey, str]:
        """The new key and its secret, which is not stored."""
        key = ApiKey(f"key_{secrets.token_hex(6)}", name, scope, datetime.now(UTC))
        secret = f"fw_{secrets.token_urlsafe(32)}"
        with self._database.transaction() as transaction:
            transaction.run(
                "INSERT INTO api_keys VALUES (?, ?, ?, ?, ?, NULL)",
                *(key.id, _digest(secret), name, pack(scope), key.created.isoformat()),
            )
        return key, secret

    def find(self, secret: str) -> ApiKey | None:
        found = self._select("WHERE digest = ? AND revoked IS NULL", _digest(secret))
        return found[0] if found else None

    def all(self) -> list[ApiKey]:
        return self._select("ORDER BY created, id")

    def exist(self) -> bool:
        """Revoked keys count: revoking the last key must not open the server to everyone."""
        return bool(self._database.run("SELECT 1 FROM api_keys LIMIT 1"))

    def revoke(self, key_id: str) -> None:
        with self._database.transaction() as transaction:
            statement = "UPDATE api_keys SET revoked = COALESCE(revoked, ?) WHERE id = ? RETURNING id"
            if not transaction.run(statement, datetime.now(UTC).isoformat(), key_id):
                raise NotFoundError(f"there is no key with the id {key_id!r}", param="id")

    def _select(self, clause: str, *params: str) -> list[ApiKey]:
        rows = self._database.run(f"SELECT id, name, scope, created, revoked FROM api_keys {clause}", *params)
        read = datetime.fromisoformat
        return [
            ApiKey(key_id, name, unpack(scope), read(created), read(revoked) if revoked else None)
            for key_id, name, scope, created, revoked in rows
        ]


def _digest(secret: str) -> str:
    return hashlib.sha256(to_bytes(secret)).hexdigest()
