"""The configured limits, and the field types that hold a request to them before any work is done."""

import json
import re
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_core import PydanticCustomError

from runtime.config.server import ServerSettings
from runtime.understand.clock import in_utc
from vault.errors import InvalidInputError

CONTROL = re.compile(r"[\x00-\x1f\x7f]")
ESCAPED_SLASH = "\uffff"
"""Stands for `%2F` while a path is routed, so that a name may hold a slash."""


@dataclass(frozen=True)
class Limits:
    """Each check returns its value, or raises `InvalidInputError` naming `param`."""

    settings: ServerSettings

    def name(self, value: str, param: str | None = None) -> str:
        self._at_most(len(value), "max_name_chars", "characters", "name_too_long", param)
        if not value.strip() or CONTROL.search(value) or ESCAPED_SLASH in value or value in (".", ".."):
            reason = "a name cannot be blank, `.` or `..`, or hold control characters"
            raise _refusal(reason, "invalid_name", param)
        return value

    def text(self, value: str, param: str | None = None) -> str:
        if not self.label(value, param).strip():
            raise _refusal("the text is empty", "empty_text", param)
        return value

    def label(self, value: str, param: str | None = None) -> str:
        """Text that may be empty."""
        self._at_most(len(value), "max_text_chars", "characters", "text_too_long", param)
        return value

    def items(self, count: int, param: str | None = None) -> int:
        self._at_most(count, "max_items", "items", "too_many_items", param)
        return count

    def k(self, count: int, param: str | None = None) -> int:
        self._at_most(count, "max_k", "results", "k_too_large", param)
        return count

    def metadata(self, value: dict[str, Any], param: str | None = None) -> dict[str, Any]:
        try:
            self.label(json.dumps(value, allow_nan=False, ensure_ascii=False), param)
        except ValueError:
            raise _refusal("JSON has no NaN or infinity", "invalid_json", param) from None
        return value

    def _at_most(self, count: int, setting: str, unit: str, code: str, param: str | None) -> None:
        if count > (limit := getattr(self.settings, setting)):
            raise _refusal(f"{count:,} {unit} is over the limit of {limit:,} ({setting})", code, param)


limits_in_force: ContextVar[Limits] = ContextVar("limits_in_force", default=Limits(ServerSettings()))  # noqa: B039
"""The serving app's limits. Field types are declared once for all apps, so they look them up here."""


def _refusal(reason: str, code: str, param: str | None) -> InvalidInputError:
    return InvalidInputError(f"{param}: {reason}" if param else reason, param=param, code=code)


def _held_to(check: Callable[[Limits, Any], Any]) -> Callable[[Any], Any]:
    def validate(value: Any) -> Any:
        try:
            check(limits_in_force.get(), value)
        except InvalidInputError as error:
            raise PydanticCustomError(
                "limit", "{reason}", {"reason": str(error), "code": error.code}
            ) from None
        return value

    return validate


def _stated(keyword: str, setting: str, **schema: Any) -> Any:
    """Has a field's JSON schema give the setting's value in force as `keyword`."""

    def state(stated: dict[str, Any]) -> None:
        stated.update({keyword: getattr(limits_in_force.get().settings, setting), **schema})

    return Field(json_schema_extra=state)


def _parse_instant(value: Any) -> datetime:
    """An ISO 8601 time, as given: the runtime reads one without an offset in the `timezone` setting."""
    try:
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(value.upper())
        in_utc(moment)
        return moment
    except (AttributeError, ValueError, InvalidInputError):
        raise ValueError("expected an ISO 8601 time, such as 2025-03-09T14:30:00Z") from None


Name = Annotated[
    str,
    AfterValidator(_held_to(Limits.name)),
    _stated("maxLength", "max_name_chars", minLength=1, pattern=r"^[^\x00-\x1f\x7f]+$"),
]
PathName = Annotated[Name, BeforeValidator(lambda name: name.replace(ESCAPED_SLASH, "/"))]
Text = Annotated[
    str, AfterValidator(_held_to(Limits.text)), _stated("maxLength", "max_text_chars", minLength=1)
]
BoundedText = Annotated[str, AfterValidator(_held_to(Limits.label)), _stated("maxLength", "max_text_chars")]
PageSize = Annotated[
    int, Field(ge=1), AfterValidator(_held_to(Limits.items)), _stated("maximum", "max_items")
]
TopK = Annotated[
    int, Field(ge=1, strict=True), AfterValidator(_held_to(Limits.k)), _stated("maximum", "max_k")
]
Metadata = Annotated[dict[str, Any], AfterValidator(_held_to(Limits.metadata))]
Instant = Annotated[datetime, BeforeValidator(_parse_instant)]

COUNTED = BeforeValidator(
    _held_to(lambda limits, value: isinstance(value, list) and limits.items(len(value)))
)
"""For a list: refuses too many items before any of them is validated. Use it with `MAX_ITEMS`."""
MAX_ITEMS = _stated("maxItems", "max_items")
