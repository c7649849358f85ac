"""Fits the models of runtime/understand/wording.py. It takes seconds."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from pathlib import Path
from random import Random

import numpy as np
from scipy.sparse import csr_matrix

from runtime.understand import wording
from runtime.understand.sentences import sentence_spans
from training.episodes import episodes, is_held_out, labelled_turns
from training.generated import Generator
from training.logistic import fit_logistic
from vault.terms import words

Example = tuple[str, bool, float]

TARGET = Path(wording.__file__).with_suffix(".json")
COMMON_WORDS = 400
RIDGE = 1.0
GENERATED = 1000
EPISODE_QUESTION = 0.25
"""The weight of an episode's question. There are many, and nearly all are bare lookups."""
_SMALLEST_WEIGHT = 0.04


def granting() -> Iterator[Example]:
    """Only turns that do nothing but ask: one that tells too is kept anyway."""
    for label, text in labelled_turns():
        if label in ("ask", "request") or (label.endswith("-tell") and len(sentence_spans(text)) == 1):
            yield text, label.endswith("-tell"), 1.0 + label.endswith("-tell")
    for episode in episodes():
        yield from ((q.text, False, EPISODE_QUESTION) for q in episode.questions if q.operation != "advice")
        marked = {mark.message for question in episode.questions for mark in question.marks}
        told = (episode.messages[index] for index in sorted(marked))
        yield from ((text, True, 2.0) for text in told if _only_asks(text))


def looking_up() -> Iterator[Example]:
    for label, text in labelled_turns():
        if label in ("ask", "ask-tell", "request", "request-tell", "tell"):
            yield text, label == "ask", 0.5
    for question in (each for episode in episodes() for each in episode.questions):
        advice = question.operation == "advice"
        yield question.text, not advice, 3.0 if advice else EPISODE_QUESTION


def asking() -> Iterator[Example]:
    """Single sentences, since a turn is judged sentence by sentence."""
    for label, text in labelled_turns():
        if label != "none" and len(sentence_spans(text)) == 1:
            yield text, label.startswith(("ask", "request")), 1.0 + (label in ("tell", "request"))
    for episode in episodes():
        yield from ((q.text, True, EPISODE_QUESTION / 2) for q in episode.questions if q.text.endswith("?"))
        sentences = (text[slice(*span)] for text in episode.messages for span in sentence_spans(text))
        if episode.family in ("plain", "updates", "changes"):
            yield from ((text, False, EPISODE_QUESTION) for text in sentences if text.endswith("."))


def doing(act: str) -> Iterator[Example]:
    generator = Generator(Random(0))
    made = ((turn.acts[0], turn.text) for turn in (generator.turn() for _ in range(GENERATED)))
    yield from ((text, label == act, 1.0 + (label == act)) for label, text in (*labelled_turns(), *made))
    messages = (
        text for episode in episodes() if episode.family in ("lives", "wordy") for text in episode.messages
    )
    yield from ((text, False, EPISODE_QUESTION) for text in messages)


def fit(name: str, examples: Sequence[Example], common: Set[str]) -> dict[str, float]:
    found = [wording.features_of(text, common) for text, _, _ in examples]
    _, truths, weights = map(np.array, zip(*examples, strict=True))
    held_out = np.array([is_held_out(text) for text, _, _ in examples])
    names = sorted(each for each, count in Counter(f for row in found for f in row).items() if count > 2)
    column = {feature: number for number, feature in enumerate(names)}
    cells = [(row, column[f]) for row, each in enumerate(found) for f in sorted(each) if f in column]
    features = csr_matrix((np.ones(len(cells)), tuple(zip(*cells, strict=True))), (len(found), len(names)))
    fitted = fit_logistic(features[~held_out], truths[~held_out], weights[~held_out], RIDGE).round(2)
    fitted[np.abs(fitted) < _SMALLEST_WEIGHT] = 0
    right = (features @ fitted > 0) == truths
    for truth in (True, False):
        chosen = held_out & (truths == truth)
        print(f"{name}, held out, {truth}: {right[chosen].sum()} of {chosen.sum()} right")
    return {feature: float(weight) for feature, weight in zip(names, fitted, strict=True) if weight}


def main() -> None:
    sets = {"grants": list(granting()), "looks_up": list(looking_up())}
    sets |= {"asks": list(asking()), "private": list(doing("private")), "retract": list(doing("retract"))}
    counts = Counter[str]()
    for text, _, weight in (each for examples in sets.values() for each in examples):
        counts.update(dict.fromkeys(words(text), weight))
    common = {word for word, _ in counts.most_common(COMMON_WORDS) if not word[0].isdigit()}
    models = {name: fit(name, examples, common) for name, examples in sets.items()}
    TARGET.write_text(
        json.dumps({"common": " ".join(sorted(common)), **models}, separators=(",", ":")) + "\n"
    )


def _only_asks(text: str) -> bool:
    return len(sentence_spans(text)) == 1 and text.endswith("?")


if __name__ == "__main__":
    main()
