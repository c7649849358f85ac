"""Fits the chances of grounds and of a right answer on held-out episodes, read by the served int8 graph."""

import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
from scipy.special import expit

from runtime.models.layout import REPLACED
from runtime.models.marks import Mark, Marking
from runtime.models.reader import TrainedReader
from runtime.read import confidence
from training.corpus import Corpus
from training.episodes import WHOLE_MESSAGE
from training.examples import Example
from training.generated import Generator
from training.logistic import fit_logistic

TARGET = Path(confidence.__file__).with_suffix(".json")
_NEAR_MISSES = (0, 5, 9)
_GENERATED = 0.15
_RIDGE = 1.0
_QUOTING = ("advice", "quote")


def held_out_examples(corpus: Corpus, most: int) -> list[Example]:
    """Among near misses or alone, as in a large space or a new one. A few are generated."""
    random = Random(0)
    examples = [Example.of(episode, asked) for episode in corpus.episodes for asked in episode.questions]
    written = random.sample(examples, min(int(most * (1 - _GENERATED)), len(examples)))
    generated = (Generator(random).example() for _ in range(int(most * _GENERATED)))
    return [
        *(corpus.crowded(each, random, random.choice(_NEAR_MISSES)) for each in written),
        *(each for each in generated if not each.question.startswith(REPLACED)),
    ]


def calibrate(reader: TrainedReader, examples: Sequence[Example]) -> None:
    markings = [reader.read(each.question, each.lines) for each in examples]
    signs = [
        confidence.signs(m, each.question, each.lines) for m, each in zip(markings, examples, strict=True)
    ]
    names = sorted({name for each in signs for name in each})
    features = np.array([[each.get(name, 0.0) for name in names] for each in signs])
    labels = np.array([each.operation for each in examples])
    truths = {"grounds": labels != "none", "right": np.array(list(map(is_right, markings, examples)))}
    fitted = {
        name: fit_logistic(features, truths[name], np.ones(len(labels)), _RIDGE).round(3) for name in truths
    }
    models = {name: dict(zip(names, weights.tolist(), strict=True)) for name, weights in fitted.items()}
    TARGET.write_text(json.dumps(models, indent=1) + "\n")
    _report(labels, truths["right"], expit(features @ fitted["grounds"]), expit(features @ fitted["right"]))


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


def _report(labels: np.ndarray, right: np.ndarray, grounds: np.ndarray, chances: np.ndarray) -> None:
    for operation in sorted(set(labels) - {"none"}):
        print(f"{operation}: {right[labels == operation].sum()} of {(labels == operation).sum()} right")
    print(f"no grounds found: {np.mean(grounds[labels == 'none'] < 0.5):.2f} of unanswerable ones,", end=" ")
    print(f"{np.mean(grounds[labels != 'none'] < 0.5):.2f} of the others")
    for low in (0.5, 0.6, 0.7, 0.8, 0.9):
        band = (low <= chances) & (chances < low + 0.1)
        print(f"confidence from {low}: {right[band].sum()} of {band.sum()} right")
