"""Public sets, taken by path: SQuAD 2.0 keeps the reader's general reading, CLINC150 adds requests."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from training.episodes import Mark
from training.examples import Example, LabelledTurn

ASKING = ("ask", "ask-tell", "request", "request-tell")
_LONGEST_PARAGRAPH = 750
# These intents are mostly statements or small talk.
_NO_REQUESTS = (
    "change_",
    "greeting",
    "goodbye",
    "thank_you",
    "yes",
    "no",
    "maybe",
    "cancel",
    "repeat",
    "report_",
    "damaged_",
    "lost_",
    "card_declined",
    "account_blocked",
    "travel_notification",
    "reminder_update",
    "reset_",
    "sync_",
)


def squad(path: Path) -> Iterator[Example]:
    for article in _load(path)["data"]:
        for paragraph in article["paragraphs"]:
            if len(paragraph["context"]) > _LONGEST_PARAGRAPH:
                continue
            line = f"[{article['title'].replace('_', ' ')}] {paragraph['context']}"
            for asked in paragraph["qas"]:
                marks = tuple(Mark(0, answer["text"]) for answer in asked["answers"][:1])
                yield Example(asked["question"].strip(), (line,), "span" if marks else "none", marks)


def clinc(path: Path) -> Iterator[LabelledTurn]:
    for text, intent in _load(path)["train"]:
        if not intent.startswith(_NO_REQUESTS):
            yield LabelledTurn(text, ASKING)


def _load(path: Path) -> dict:
    data = path.read_bytes()
    return json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)
