"""The project's own small memories, in `everyday.txt`: model-written and model-labelled."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PATH = Path(__file__).with_name("everyday.txt")
_LINE = re.compile(r"(?:(?P<doc>doc )?(?P<name>[\w ]+)> )?(?P<text>.*?)(?: => (?P<wanted>.*))?")


@dataclass(frozen=True)
class Question:
    text: str
    speaker: str | None
    wanted: str | None  # words of the answer, or None for a refusal


@dataclass(frozen=True)
class Space:
    items: list[dict[str, Any]]
    questions: list[Question]


def read(path: Path = PATH) -> list[Space]:
    blocks = (block for block in path.read_text(encoding="utf-8").split("\n\n") if not block.startswith("#"))
    return [_space([line for line in map(_LINE.fullmatch, block.splitlines()) if line]) for block in blocks]


def _space(lines: list[re.Match[str]]) -> Space:
    items = [
        {"text": line["text"], "at": "2025-01-15T10:00:00+00:00"}
        | (
            {"title": line["name"]}
            if line["doc"]
            else {"speaker": line["name"], "session": line["name"] and "chat"}
        )
        for line in lines
        if line["wanted"] is None
    ]
    asked = (line for line in lines if line["wanted"] is not None)
    return Space(
        items, [Question(q["text"], q["name"], None if q["wanted"] == "-" else q["wanted"]) for q in asked]
    )
