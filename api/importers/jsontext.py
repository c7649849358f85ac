"""JSON and JSON Lines, with errors that name the line."""

import json
import re
from typing import Any

from api.importers.decoding import line_at, unfenced
from api.importers.parcel import BrokenFileError
from api.importers.reading import Allowance

# The closing quote is optional so that an unclosed string is scanned once.
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|[\[\]{}]')


def parse_values(text: str, allowance: Allowance) -> list[tuple[int, Any]]:
    """(line, value) for each top-level value: one for JSON, one a line for JSON Lines."""
    text = unfenced(text)
    allowance.check_elements(
        sum(map(text.count, ",[{\n")) - text.count(",\n"), "JSON values and lines", light=True
    )
    check_depth(text, allowance.config.max_json_depth)
    lines = text.strip().split("\n", 1)
    if len(lines) == 2 and _is_json(lines[0]):
        return [(at, _parse(line, at)) for at, line in enumerate(text.split("\n"), 1) if line.strip()]
    return [(1, _parse(text, 1))]


def check_depth(text: str, limit: int) -> None:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        mark = text[token.start()]
        depth += (mark in "[{") - (mark in "]}")
        if depth > limit:
            cause = f"JSON is nested more than {limit} deep (max_json_depth)"
            raise BrokenFileError(cause, f"line {line_at(text, token.start())}")


def _is_json(line: str) -> bool:
    try:
        _parse(line, 1)
    except BrokenFileError:
        return False
    return True


def _parse(text: str, first_line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cut_short = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "it is cut short" if cut_short else error.msg.removesuffix(" at")
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise BrokenFileError(f"not valid JSON: {cause}", place) from error
    except (ValueError, RecursionError) as error:
        raise BrokenFileError("a JSON value is too large to read", f"line {first_line}") from error
