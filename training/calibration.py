"""Fits the confidence of a short answer on held-out episodes, as read by the int8 graph that is served."""

import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from runtime.models.marks import Mark, Marking
from runtime.models.reader import TrainedReader
from runtime.read import confidence
from training.corpus import Corpus
from training.episodes import WHOLE_MESSAGE
from training.examples import Example
from training.logistic import fit_logistic

TARGET = Path(confidence.__file__).with_suffix(".json")
_NEAR_MISSES = 4
_RIDGE = 1.0
_QUOTING = ("advice", "quote")


def held_out_examples(corpus: Corpus, most: int) -> list[Example]:
    random = Random(0)
    examples = [Example.of(episode, asked) for episode in corpus.episodes for asked in episode.questions]
    return [
        corpus.crowded(each, random, _NEAR_MISSES)
        for each in random.sample(examples, min(most, len(examples)))
    ]


def calibrate(reader: TrainedReader, examples: Sequence[Example]) -> None:
    markings = [reader.read(each.question, each.lines) for each in examples]
    right = np.array(list(map(is_right, markings, examples)))
    signs = list(map(confidence.signs, markings))
    names = sorted({name for each in signs for name in each})
    features = np.array([[each.get(name, 0.0) for name in names] for each in signs])
    weights = fit_logistic(features, right, np.ones(len(right)), _RIDGE).round(3)
    TARGET.write_text(json.dumps(dict(zip(names, weights.tolist(), strict=True)), indent=1) + "\n")
    _report(examples, markings, right, 1 / (1 + np.exp(-features @ weights)))


def is_right(marking: Marking, example: Example) -> bool:
    """The operation, and marks that meet the labelled ones. Of a count only the lines matter."""
    operation, marks = marking.operation, confidence.taken(marking)
    if operation != example.operation:
        return False
    if operation in ("yes", "no", *_QUOTING):
        return bool(marks) and marks[0].line in {each.message for each in example.marks}
    if operation == "count":
        return len(marks) == len(example.marks)
    return len(marks) == len(example.marks) and all(
        any(_meets(mark, label.message, label.text, example) for mark in marks) for label in example.marks
    )


def _meets(mark: Mark, line: int, label: str, example: Example) -> bool:
    text = example.lines[mark.line][mark.start : mark.end].lower()
    if label == WHOLE_MESSAGE or not text:
        return mark.line == line and label == WHOLE_MESSAGE and not text
    given, wanted = set(text.split()), set(label.lower().split())
    return label.lower() in text or len(given & wanted) >= max(len(wanted) / 2, 1)


def _report(
    examples: Sequence[Example], markings: Sequence[Marking], right: np.ndarray, chances: np.ndarray
) -> None:
    labels = np.array([each.operation for each in examples])
    grounds = np.array([each.grounds for each in markings])
    for operation in sorted(set(labels) - {"none"}):
        print(f"{operation}: {right[labels == operation].sum()} of {(labels == operation).sum()} right")
    print(f"no grounds found: {np.mean(grounds[labels == 'none'] < 0.5):.2f} of unanswerable ones,", end=" ")
    print(f"{np.mean(grounds[labels != 'none'] < 0.5):.2f} of the others")
    for low in (0.5, 0.6, 0.7, 0.8, 0.9):
        band = (low <= chances) & (chances < low + 0.1)
        print(f"confidence from {low}: {right[band].sum()} of {band.sum()} right")
