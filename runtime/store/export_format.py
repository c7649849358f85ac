"""The lines of an export file, and reading them. docs/data.md shows how to make one."""

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from vault.errors import InvalidInputError
from vault.log.lineage import TURN_LIMIT

MARKER = "fieldwalk-export"
VERSION = 2
UNCOUNTED = "this export is of version 1, which has no count at its end, so it may be incomplete"

ExportedName = Annotated[str, Field(pattern=r"^[^\x00]+$", max_length=300)]
Token = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class IngestLine(BaseModel):
    """The settings that cut the space's following memories into passages."""

    type: Literal["ingest"] = "ingest"
    space: ExportedName
    settings: dict[str, Any]


class MemoryFields(BaseModel):
    type: str
    space: ExportedName
    id: Token
    at: datetime
    offset: int | None = Field(default=None, gt=-86_400, lt=86_400)
    role: Literal["user", "assistant", "system", "tool", "document", "fact"]
    speaker: str | None = None
    text: str
    session: ExportedName | None = None
    ref: str | None = None
    title: str | None = None
    metadata: dict[str, Any] | None = None


class MemoryLine(MemoryFields):
    type: Literal["memory"] = "memory"
    source: Token | None = None
    import_key: Token | None = None


class VersionLine(MemoryFields):
    """What the memory with this id was until an update. A memory's versions come oldest first."""

    type: Literal["version"] = "version"
    replaced_at: datetime


class LinkLine(BaseModel):
    type: Literal["link"] = "link"
    space: ExportedName
    kind: Literal["revises", "repeats", "retracts"]
    newer: Token
    older: Token


class DocumentLine(BaseModel):
    """The passages that an imported document holds, so that a later version still replaces them."""

    type: Literal["document"] = "document"
    space: ExportedName
    source: Token
    import_keys: list[Token]


class MessageHashLine(BaseModel):
    """A hash by which resent history is known, so that an erased message is not stored again."""

    type: Literal["mark"] = "mark"
    space: ExportedName
    key: ExportedName
    value: Annotated[str, Field(pattern=r"^[^\x00]*$", max_length=300)]


class MentionLine(BaseModel):
    """A turn that used a memory, or whose LLM reply is that memory, so that a delete reaches replies."""

    type: Literal["mention"] = "mention"
    space: ExportedName
    session: ExportedName
    turn: int = Field(gt=-(2**62), lt=TURN_LIMIT)
    memory: ExportedName
    kind: Literal["used", "reply"]


class EndLine(BaseModel):
    """The last line. `records` counts those between it and the header."""

    type: Literal["end"] = "end"
    records: int


ExportLine = IngestLine | MemoryLine | VersionLine | LinkLine | DocumentLine | MessageHashLine | MentionLine
_LINE: TypeAdapter[ExportLine | EndLine] = TypeAdapter(
    Annotated[ExportLine | EndLine, Field(discriminator="type")]
)
_LINE_BREAKS = {ord(char): f"\\u{ord(char):04x}" for char in "\x85\u2028\u2029"}


def header() -> str:
    return json.dumps({"format": MARKER, "version": VERSION}) + "\n"


def write_line(line: ExportLine | EndLine) -> str:
    """Readable JSON, with nothing in it that any reader takes for the end of a line."""
    text = json.dumps(line.model_dump(exclude_none=True), ensure_ascii=False, default=datetime.isoformat)
    return text.translate(_LINE_BREAKS).encode("utf-8", "backslashreplace").decode() + "\n"


def read_lines(
    lines: Iterable[str], warn: Callable[[str], object] = lambda _: None
) -> Iterator[tuple[int, ExportLine]]:
    """Each record with its line number. That none is missing is known only once the last has been read."""
    numbered = ((number, text) for number, text in enumerate(lines, 1) if text.strip())
    version, records = _version(_load(*next(numbered, (1, "{}")))), 0
    for number, text in numbered:
        line = _parse(number, text)
        if isinstance(line, EndLine):
            if line.records != records:
                raise InvalidInputError(
                    f"line {number}: the export had {line.records} records, and has {records}"
                )
            if extra := next(numbered, None):
                raise InvalidInputError(f"line {extra[0]} comes after the export's end")
            return
        records += 1
        yield number, line
    if version > 1:
        raise InvalidInputError(
            f"the export was cut short: after {records} records, its closing count is missing"
        )
    warn(UNCOUNTED)


def _parse(number: int, text: str) -> ExportLine | EndLine:
    try:
        return _LINE.validate_python(_load(number, text))
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"][1:])) or "type"
        raise InvalidInputError(f"line {number}: {field}: {problem['msg']}") from None


def _load(number: int, text: str) -> Any:
    try:
        return json.loads(text.removeprefix("\ufeff"), parse_constant=_refuse)
    except (ValueError, RecursionError):
        raise InvalidInputError(f"line {number} is not valid JSON; was the export cut short?") from None


def _refuse(constant: str) -> None:
    raise ValueError(constant)


def _version(first: Any) -> int:
    if not isinstance(first, dict) or first.get("format") != MARKER:
        raise InvalidInputError("line 1: this is not a Fieldwalk export")
    if first.get("version") not in range(1, VERSION + 1):
        raise InvalidInputError(f"line 1: this version of Fieldwalk reads exports up to version {VERSION}")
    return int(first["version"])
