"""Reads the conversations in `scenarios/`, whose format its README gives."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from runtime.messages import Message

START = datetime(2026, 1, 5, 9, tzinfo=UTC)
_TOLD = re.compile(r"(?:@(?P<at>\S+) )?(?:\[(?P<session>\w+)\] )?(?:<(?P<speaker>\w+)> )?(?P<text>.+)")


@dataclass(frozen=True)
class Question:
    text: str
    has: list[str]
    lacks: list[str]

    def check(self, reply):
        assert all(word.lower() in reply.lower() for word in self.has), (self.text, reply)
        assert not any(word.lower() in reply.lower() for word in self.lacks), (self.text, reply)


@dataclass(frozen=True)
class Scenario:
    name: str
    told: list[Message]
    questions: list[Question]


def _read(path):
    text = path.read_text("utf-8")
    return [_scenario(*block.splitlines()) for block in text.strip().split("\n\n")]


def _scenario(title, *lines):
    told = [_message(line, number) for number, line in enumerate(lines) if not line.startswith("?")]
    return Scenario(title[2:], told, [_question(line[2:]) for line in lines if line.startswith("?")])


def _message(line, number):
    parts = _TOLD.fullmatch(line)
    dated = parts["at"] and datetime.fromisoformat(parts["at"]).replace(tzinfo=UTC)
    at = dated or START + timedelta(minutes=number)
    return Message(parts["text"], speaker=parts["speaker"], session=parts["session"], at=at)


def _question(line):
    text, *words = re.split(r" (?=[+-]\S)", line)
    has, lacks = ([word[1:] for word in words if word[0] == sign] for sign in "+-")
    return Question(text, has, lacks)


SCENARIOS = [s for path in sorted(Path(__file__).parent.glob("scenarios/*.txt")) for s in _read(path)]
