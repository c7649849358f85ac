"""Reads the spaces in data/, on which the confidence is fitted. README.md describes the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from runtime import Message
from training.episodes import DATA

_OPENING = re.compile(r"\[(?P<title>[^]]+)\] |(?P<speaker>[A-Z]\w+): |(?P<assistant>assistant): |")


@dataclass(frozen=True)
class Labelled:
    text: str
    label: str
    wrong: str = ""

    @property
    def answerable(self) -> bool:
        return self.label != "none"

    def is_answered_by(self, answer: str) -> bool:
        enough = all if self.label.startswith("all: ") else any
        return (
            self.label not in ("none", "quote")
            and enough(_held(self.label.removeprefix("all: "), answer))
            and not any(_held(self.wrong.removeprefix("not: "), answer))
        )


@dataclass(frozen=True)
class Space:
    name: str
    messages: tuple[Message, ...]
    questions: tuple[Labelled, ...]
    asked_at: datetime


def spaces(folder: Path = DATA / "spaces") -> Iterator[Space]:
    for path in sorted(folder.glob("*.txt")):
        for number, block in enumerate(f"\n{path.read_text(encoding='utf-8')}".split("\n#\n")[1:]):
            messages, questions = [], []
            for line in filter(str.strip, block.splitlines()):
                if line.startswith("@ "):
                    at = datetime.fromisoformat(line[2:]).replace(tzinfo=UTC)
                elif line.startswith("Q "):
                    questions.append(Labelled(*line[2:].split(" | ")))
                else:
                    messages.append(_message(line, at))
            yield Space(f"{path.stem}-{number}", tuple(messages), tuple(questions), at)


def _message(line: str, at: datetime) -> Message:
    opening = _OPENING.match(line)
    role = "document" if opening["title"] else opening["assistant"] or "user"
    return Message(
        line[opening.end() :],
        role=role,
        speaker=opening["speaker"],
        title=opening["title"] and opening["title"].replace(" > ", ": "),
        session=f"{at:%Y%m%d%H%M}",
        at=at,
    )


def _held(label: str, answer: str) -> list[bool]:
    """A word may go on in the answer, and a figure may not."""
    return [
        bool(
            re.search(
                rf"(?<!{'[0-9]' if each[0].isdigit() else '[a-z]'}){re.escape(each)}(?![0-9])", answer.lower()
            )
        )
        for each in label.lower().split(" ; ")
        if each
    ]
