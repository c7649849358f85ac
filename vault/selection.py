"""Which memories a caller wants to see."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

Scalar = str | int | float | bool | None

FIELDS = ("role", "speaker", "session", "ref")
"""The fields of a memory that it can be selected by."""


@dataclass(frozen=True, slots=True)
class Selection:
    """Every part must hold. Each field and metadata key lists the values that will do, and a stored list
    does if one of its items does. `since` is the first instant inside, and `until` the first outside."""

    fields: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    metadata: Mapping[str, tuple[Scalar, ...]] = field(default_factory=dict)
    since: datetime | None = None
    until: datetime | None = None

    def __bool__(self) -> bool:
        return bool(self.fields or self.metadata or self.since or self.until)
