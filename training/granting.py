"""Fits the model that tells a bare question from one that takes something for granted. It takes seconds."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from runtime.language.acts import split_turn
from runtime.understand import wording
from training.episodes import episodes, is_held_out, labelled_turns
from training.logistic import fit_logistic
from vault.terms import words

TARGET = Path(wording.__file__).with_name("granting.json")
COMMON_WORDS = 400
RIDGE = 1.0
IN_DOUBT = 0.3
"""Added to the bias: a fact that is lost costs more than a question that is kept."""
EPISODE_QUESTION = 0.25
"""The weight of an episode's question. There are many, and nearly all are bare."""
_SMALLEST_WEIGHT = 0.04


def examples() -> Iterator[tuple[str, bool, float]]:
    """Only turns that do nothing but ask: one that tells too is kept anyway."""
    for label, text in labelled_turns():
        if label in ("ask", "request") or (label.endswith("-tell") and not split_turn(text).tells):
            yield text, label.endswith("-tell"), 1.0 + label.endswith("-tell")
    for episode in episodes():
        yield from ((q.text, False, EPISODE_QUESTION) for q in episode.questions if q.operation != "advice")
        marked = {mark.message for question in episode.questions for mark in question.marks}
        told = (episode.messages[index] for index in sorted(marked))
        yield from ((text, True, 2.0) for text in told if not split_turn(text).tells)


def main() -> None:
    texts, truths, weights = map(np.array, zip(*examples(), strict=True))
    held_out = np.array([is_held_out(text) for text in texts])
    counts = Counter[str]()
    for text, weight in zip(texts[~held_out], weights[~held_out], strict=True):
        counts.update(dict.fromkeys(words(text), weight))
    common = {word for word, _ in counts.most_common(COMMON_WORDS) if not word[0].isdigit()}
    found = [wording.features_of(str(text), common) for text in texts]
    names = sorted(
        name for name, count in Counter(name for each in found for name in each).items() if count > 2
    )
    column = {name: number for number, name in enumerate(names)}
    cells = [(row, column[name]) for row, each in enumerate(found) for name in sorted(each) if name in column]
    features = csr_matrix((np.ones(len(cells)), tuple(zip(*cells, strict=True))), (len(texts), len(names)))

    fitted = fit_logistic(features[~held_out], truths[~held_out], weights[~held_out], RIDGE).round(2)
    fitted[np.abs(fitted) < _SMALLEST_WEIGHT] = 0
    fitted[column["bias"]] += IN_DOUBT
    kept = features @ fitted > 0
    for name, truth in (("worth keeping", True), ("bare", False)):
        chosen = held_out & (truths == truth)
        print(f"held out, {name}: {kept[chosen].sum()} of {chosen.sum()} kept")
    model = {name: round(float(weight), 2) for name, weight in zip(names, fitted, strict=True) if weight}
    TARGET.write_text(json.dumps({"common": " ".join(sorted(common)), "weights": model}, indent=0) + "\n")


if __name__ == "__main__":
    main()
