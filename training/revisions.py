"""Examples for Fieldwalk's own two questions: what replaced a statement, and what is retracted."""

import re
from collections.abc import Iterator
from random import Random

from runtime.models.layout import REPLACED
from training.episodes import DATA, WHOLE_MESSAGE, Episode, Mark
from training.examples import Example

_THING = re.compile(
    r"(?:what|who|when|where)(?:'s|s| is| was) ((?:my|our|the) [\w' -]+?)(?: called)?\??", re.I
)
RETRACTIONS = (DATA / "retractions.txt").read_text(encoding="utf-8").splitlines()


def replacements(episode: Episode) -> Iterator[Example]:
    """For a replaced statement, the line that replaced it. For one that still answers a question, none."""
    replaced = {
        old.message: new
        for asked in episode.questions
        for old, new in zip(asked.earlier, (*asked.earlier[1:], *asked.marks[:1]), strict=False)
        if old.message < new.message
    }
    for number, new in replaced.items():
        yield _replacement(episode, number, (Mark(new.message - number - 1, new.text),))
    if episode.labels_earlier and not any(asked.operation == "no" for asked in episode.questions):
        answering = {number for asked in episode.questions for number in asked.messages}
        yield from (
            _replacement(episode, n, ())
            for n in sorted(answering - set(replaced))
            if episode.messages[n + 1 :]
        )


def retractions(episode: Episode, random: Random) -> Iterator[Example]:
    """A question about a thing becomes its retraction. One that names nothing takes back the last line."""
    for asked in episode.questions:
        if asked.operation in ("span", "none") and (thing := _THING.fullmatch(asked.text)):
            wording = random.choice([each for each in RETRACTIONS if "{}" in each]).format(thing[1])
            operation = "list" if asked.marks else "none"
            yield Example(wording, episode.messages, operation, (*asked.earlier, *asked.marks), None)
    if random.random() < 0.25:
        lines = episode.messages[: random.randint(1, 3)]
        wording = random.choice([each for each in RETRACTIONS if "{}" not in each])
        yield Example(wording, lines, "list", (Mark(len(lines) - 1, WHOLE_MESSAGE),), None)


def _replacement(episode: Episode, number: int, marks: tuple[Mark, ...]) -> Example:
    question = REPLACED + episode.messages[number]
    return Example(question, episode.messages[number + 1 :], "span" if marks else "none", marks, None)
