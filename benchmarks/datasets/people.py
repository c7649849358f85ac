"""Everyday chat: a few people's messages to an assistant over months, with questions. Model-labelled."""

import gzip
import json
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

DEFAULT = Path(__file__).parents[1] / "data" / "people.json"


@dataclass(frozen=True)
class Question:
    text: str
    kind: str
    at: str
    answerable: bool
    evidence: Sequence[str]
    any: Sequence[str]
    all: Sequence[str] = ()
    none: Sequence[str] = ()

    def is_answered_by(self, answer: str) -> bool:
        def holds(phrase: str) -> bool:
            end = (
                r"\b" if phrase.isdigit() or phrase == "no" else ""
            )  # "no" is not in "November", nor "2" in "2026"
            return bool(re.search(rf"(?<!\w){re.escape(phrase)}{end}", answer, re.IGNORECASE))

        return any(map(holds, self.any)) and all(map(holds, self.all)) and not any(map(holds, self.none))


@dataclass(frozen=True)
class Person:
    name: str
    items: list[dict[str, Any]]
    questions: list[Question]

    def among(self, others: Sequence[str], count: int) -> "Person":
        """With so many unrelated messages, each in one of the person's own sessions."""
        draw = random.Random(self.name)
        added = [draw.choice(self.items) | {"text": text, "ref": None} for text in draw.sample(others, count)]
        return replace(self, items=sorted([*self.items, *added], key=lambda item: item["at"]))


def read(path: Path = DEFAULT) -> list[Person]:
    return [
        Person(
            person["name"],
            [{"ref": said.pop("id"), **said} for said in person["messages"]],
            [Question(**question) for question in person["questions"]],
        )
        for person in json.loads(path.read_text(encoding="utf-8"))["people"]
    ]


def unrelated(clinc: Path, molweni: Path) -> list[str]:
    """As many requests from CLINC150 (Larson et al.) as chat lines from Molweni (Li et al.)."""
    requests, chats = (json.loads(gzip.decompress(path.read_bytes())) for path in (clinc, molweni))
    lines = sorted({said["text"] for chat in chats["data"]["dialogues"] for said in chat["edus"]})
    return [*lines, *random.Random(0).sample([text for text, _ in requests["train"]], len(lines))]
