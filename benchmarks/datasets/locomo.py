"""LoCoMo (Maharana et al.): long conversations between two people, with questions."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Question:
    text: str
    category: int
    answer: str
    gold: frozenset[str]


@dataclass(frozen=True)
class Conversation:
    name: str
    items: list[dict[str, Any]]
    questions: list[Question]

    def with_gaps(self, categories: tuple[int, ...] = (4,)) -> "Conversation":
        """Without every third session, and with the questions of these categories that only those
        could answer."""
        kept = [item for item in self.items if int(item["session"].removeprefix("session_")) % 3]
        refs = {item["ref"] for item in kept}
        untold = [q for q in self.questions if q.category in categories and q.gold and not q.gold & refs]
        return Conversation(f"{self.name}-gaps", kept, untold)


def read(path: Path) -> list[Conversation]:
    return [_conversation(sample) for sample in json.loads(path.read_text(encoding="utf-8"))]


def _conversation(sample: dict[str, Any]) -> Conversation:
    dialogue = sample["conversation"]
    items = [
        {
            "text": turn["text"] + (f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""),
            "ref": turn["dia_id"],
            "speaker": turn["speaker"],
            "session": session,
            "at": _time(dialogue[f"{session}_date_time"]),
        }
        for session in dialogue
        if re.fullmatch(r"session_\d+", session)
        for turn in dialogue[session]
    ]
    refs = {item["ref"] for item in items}
    questions = [
        Question(
            qa["question"],
            qa["category"],
            str(qa.get("answer", "")),
            frozenset(re.findall(r"D\d+:\d+", " ".join(qa["evidence"]))) & refs,
        )
        for qa in sample["qa"]
    ]
    return Conversation(sample["sample_id"], items, questions)


def _time(text: str) -> str:
    return datetime.strptime(text, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC).isoformat()
