"""LongMemEval (Wu et al.): a question, and a history of chats between a user and an assistant."""

import gzip
import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

_ABOUT_THE_PAST = re.compile(r"previous|before|initial|first|earlier|just started|used to", re.IGNORECASE)


@dataclass(frozen=True)
class Case:
    """`gold` maps the ref of each labelled message to its time."""

    name: str
    kind: str
    question: str
    at: str
    items: list[dict[str, Any]]
    gold: dict[str, str]
    answer: str

    @property
    def is_near_miss(self) -> bool:
        return self.name.endswith("_abs")

    @property
    def newest(self) -> set[str]:
        """For a changed fact asked in the present, the labelled messages of the later of its two sessions."""
        if self.kind != "knowledge-update" or self.is_near_miss or _ABOUT_THE_PAST.search(self.question):
            return set()
        times = set(self.gold.values())
        return {ref for ref, at in self.gold.items() if len(times) == 2 and at == max(times)}


def read(path: Path, other_sessions: int | None = None) -> list[Case]:
    """`other_sessions` keeps only so many of each history's sessions that hold no evidence."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        return [_case(entry, other_sessions) for entry in json.load(file)]


def _case(entry: dict[str, Any], other_sessions: int | None) -> Case:
    sessions = sorted(
        zip(map(_time, entry["haystack_dates"]), entry["haystack_sessions"], strict=True), key=lambda s: s[0]
    )
    others = [n for n, (_, said) in enumerate(sessions) if not any(m.get("has_answer") for m in said)]
    dropped = others[other_sessions:] if other_sessions is not None else []
    items, gold = [], {}
    for number, (at, messages) in enumerate(sessions):
        for turn, message in enumerate(messages if number not in dropped else []):
            ref, text = f"{number}:{turn}", message["content"]
            if text.strip():
                items.append(
                    {"text": text, "ref": ref, "role": message["role"], "session": f"s{number}", "at": at}
                )
            if message.get("has_answer"):
                gold[ref] = at
    asked = _time(entry["question_date"])
    return Case(
        entry["question_id"],
        entry["question_type"],
        entry["question"],
        asked,
        items,
        gold,
        str(entry["answer"]),
    )


def _time(text: str) -> str:
    return datetime.strptime(re.sub(r" \(\w+\)", "", text), "%Y/%m/%d %H:%M").replace(tzinfo=UTC).isoformat()
