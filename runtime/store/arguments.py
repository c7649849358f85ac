"""The types of the embedded runtime's arguments. Over HTTP, the request's schema checks them."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from types import UnionType
from typing import TypeVar

from fieldwalk.errors import InvalidInputError
from fieldwalk.values import Message

T = TypeVar("T")


def check_type(value: object, kind: type | UnionType, param: str, expected: str) -> None:
    if not isinstance(value, kind):
        raise InvalidInputError(f"{param}: expected {expected}, not {type(value).__name__}", param=param)


def check_metadata(metadata: object, param: str = "metadata") -> None:
    check_type(metadata, Mapping | None, param, "a dict")


def as_tuple(values: Iterable[T], param: str) -> tuple[T, ...]:
    """A string can be iterated too, but nobody means its letters."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InvalidInputError(f"{param}: expected a list, not {type(values).__name__}", param=param)
    return tuple(values)


def as_messages(messages: Iterable[Message]) -> tuple[Message, ...]:
    listed = as_tuple(messages, "messages")
    for number, message in enumerate(listed):
        where = f"messages[{number}]"
        check_type(message, Message, where, "a Message")
        check_type(message.text, str, f"{where}.text", "a string")
        check_type(message.at, datetime | None, f"{where}.at", "a datetime")
        check_metadata(message.metadata, f"{where}.metadata")
    return listed
