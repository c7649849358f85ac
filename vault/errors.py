"""The errors, which the server shares with its client."""

from fieldwalk.errors import (
    ConflictError,
    FieldwalkError,
    InvalidInputError,
    ModelError,
    NotFoundError,
    StorageError,
)

__all__ = [
    "ConflictError",
    "FieldwalkError",
    "InvalidInputError",
    "ModelError",
    "NotFoundError",
    "StorageError",
]
