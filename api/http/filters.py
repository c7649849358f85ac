"""A filter as a request gives it. The runtime checks its parts, the same way for every way in."""

from typing import Annotated, Any

from fastapi import Depends, Query
from pydantic import BeforeValidator, GetPydanticSchema, WithJsonSchema
from pydantic_core import from_json

from api.http.limits import BoundedText, Instant, Metadata
from fieldwalk.values import Filter
from vault.errors import InvalidInputError
from vault.selection import FIELDS


def _one_or_several(*types: str) -> dict[str, Any]:
    each = [{"type": name} for name in types]
    return {"anyOf": [*each, {"type": "array", "items": {"anyOf": each}}]}


_SCHEMA = {
    "type": "object",
    "description": "Only memories for which every given part holds. A list stands for any of its values.",
    "properties": {
        "metadata": {
            "type": "object",
            "description": "Each top-level key must have that value, or be a list that holds it. Values "
            'compare as JSON: 1 is 1.0, but not "1" or true. Null does not match a missing key.',
            "additionalProperties": _one_or_several("string", "number", "boolean", "null"),
        },
        **{name: _one_or_several("string") for name in FIELDS},
        "since": {"type": "string", "format": "date-time", "description": "The first instant inside."},
        "until": {"type": "string", "format": "date-time", "description": "The first instant outside."},
    },
    "additionalProperties": False,
}

FilterIn = Annotated[Filter, GetPydanticSchema(lambda _, handler: handler(Metadata)), WithJsonSchema(_SCHEMA)]
"""Read as any JSON object within the limits."""

_EMPTY_IS_NONE = BeforeValidator(lambda value: value or None)


async def _from_query(
    filter: Annotated[BoundedText | None, _EMPTY_IS_NONE, Query(description="A filter, as JSON.")] = None,
    role: Annotated[BoundedText | None, _EMPTY_IS_NONE, Query()] = None,
    speaker: Annotated[BoundedText | None, _EMPTY_IS_NONE, Query()] = None,
    since: Annotated[Instant | None, _EMPTY_IS_NONE, Query()] = None,
    until: Annotated[Instant | None, _EMPTY_IS_NONE, Query()] = None,
) -> dict[str, Any]:
    try:
        parts = from_json(filter or "{}", allow_inf_nan=False)
    except ValueError as error:
        raise InvalidInputError(
            f"filter: not valid JSON: {error}", param="filter", code="invalid_json"
        ) from None
    if not isinstance(parts, dict):
        raise InvalidInputError("filter: expected an object", param="filter")
    for name, value in {"role": role, "speaker": speaker, "since": since, "until": until}.items():
        if value is not None:
            if parts.get(name) is not None:
                raise InvalidInputError(f"{name} is given both in the filter and beside it", param=name)
            parts[name] = value
    return parts


FilterQuery = Annotated[dict[str, Any], Depends(_from_query)]
