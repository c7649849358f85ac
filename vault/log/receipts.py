"""Idempotency keys: what a write answered, so that a retry answers the same and writes nothing."""

import hmac
from dataclasses import dataclass
from typing import Any, Self

from vault.errors import ConflictError
from vault.log.codec import digest, pack, to_bytes, unpack
from vault.log.database import Sql, StaleWriteError, Transaction


@dataclass(frozen=True, slots=True)
class Receipt:
    """The key is stored only as a hash, and the body only as a MAC under the key.

    A receipt outlives an erasure, so it must not let a reader of the log test guesses at the body.
    """

    key: str
    fingerprint: str

    @classmethod
    def of(cls, key: str, body: object) -> Self:
        return cls(digest(key), hmac.digest(to_bytes(key), pack(body, canonical=True), "sha256")[:16].hex())


def find_reply(sql: Sql, space: str, receipt: Receipt) -> Any:
    """The ids and counts that the first request was answered with, or None if this is the first."""
    rows = sql.run("SELECT fingerprint, reply FROM receipts WHERE space = ? AND key = ?", space, receipt.key)
    if rows and rows[0][0] != receipt.fingerprint:
        raise ConflictError(
            "this Idempotency-Key was already used in this space with a different request; use a new key",
            param="Idempotency-Key",
            code="idempotency_key_reused",
        )
    return unpack(rows[0][1]) if rows else None


def store_reply(transaction: Transaction, space: str, receipt: Receipt, reply: object) -> None:
    statement = "INSERT INTO receipts VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING key"
    if not transaction.run(statement, space, receipt.key, receipt.fingerprint, pack(reply)):
        raise StaleWriteError("a request with the same Idempotency-Key finished first")
