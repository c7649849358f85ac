"""A caller's filter, checked and read as the vault's `Selection`."""

from collections.abc import Mapping
from datetime import date, datetime, tzinfo
from typing import Any

from runtime.understand.clock import local_time
from vault.errors import InvalidInputError
from vault.selection import FIELDS, Scalar, Selection

_PARTS = ("metadata", *FIELDS, "since", "until")


def to_selection(filter: Mapping[str, Any] | None, zone: tzinfo) -> Selection:
    """A part that is None is left out. A time without an offset is read in `zone`."""
    parts = _mapping(filter, "filter")
    if unknown := [name for name in parts if name not in _PARTS]:
        raise _refusal(f"filter.{unknown[0]}", f"unknown field; the fields are {', '.join(_PARTS)}")
    return Selection(
        fields={
            name: _names(parts[name], f"filter.{name}") for name in FIELDS if parts.get(name) is not None
        },
        metadata={
            key: _scalars(value, f"filter.metadata.{key}")
            for key, value in _mapping(parts.get("metadata"), "filter.metadata").items()
        },
        since=_instant(parts.get("since"), zone, "filter.since"),
        until=_instant(parts.get("until"), zone, "filter.until"),
    )


def _mapping(value: object, param: str) -> Mapping[str, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise _refusal(param, "expected an object")
    return value or {}


def _listed(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def _names(value: object, param: str) -> tuple[str, ...]:
    if not all(isinstance(each, str) for each in _listed(value)):
        raise _refusal(param, "expected a string, or a list of strings")
    return _listed(value)


def _scalars(value: object, param: str) -> tuple[Scalar, ...]:
    if not all(isinstance(each, Scalar) for each in _listed(value)):
        raise _refusal(
            param, "expected a string, number, boolean or null, or a list of those; there are no operators"
        )
    return _listed(value)


def _instant(value: Any, zone: tzinfo, param: str) -> datetime | None:
    if value is None:
        return None
    try:
        written = value.isoformat() if isinstance(value, date) else value
        return local_time(datetime.fromisoformat(written), zone)
    except (TypeError, ValueError, InvalidInputError):
        raise _refusal(param, "expected an ISO 8601 time, such as 2025-03-09T14:30:00Z") from None


def _refusal(param: str, reason: str) -> InvalidInputError:
    return InvalidInputError(f"{param}: {reason}", param=param)
