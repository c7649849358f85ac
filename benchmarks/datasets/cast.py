"""TREC CAsT 2021: conversations of follow-up questions, each turn with one passage that answers it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Topics:
    items: list[dict[str, Any]]
    conversations: list[list[tuple[str, str]]]  # utterance, ref of its passage


def read(path: Path) -> Topics:
    refs: dict[str, str] = {}
    conversations = [
        [(turn["raw_utterance"], refs.setdefault(turn["passage"], str(len(refs)))) for turn in topic["turn"]]
        for topic in json.loads(path.read_text(encoding="utf-8"))
    ]
    return Topics([{"text": text, "ref": ref} for text, ref in refs.items()], conversations)
