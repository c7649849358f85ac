"""Everything that the reader learns from, and one epoch's draw of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from runtime.models.layout import REPLACED
from training.contrasts import Contrasts
from training.episodes import Episode
from training.examples import Example, LabelledTurn
from training.generated import Generator
from training.near_misses import NearMisses
from training.public import ASKING
from training.revisions import replacements, retractions
from training.variations import (
    PREFIXED,
    by_name,
    mistyped,
    retyped,
    reworded,
    with_older_value,
    without_evidence,
)

_HOLDING = ("ask-tell", "request-tell")
_ONE_LINE_SUFFICES = ("span", "none", "when", "since", "yes", "no", "quote", "advice", "diff", "between")
_TIMES_AN_EPOCH = {
    "none": 0.55,
    "span": 0.7,
    "no": 0.55,
    "between": 0.8,
    "since": 0.7,
    "diff": 0.7,
    "sum": 0.8,
}
_TIMES_AN_EPOCH |= {"first": 1.3, "last": 1.3, "order": 1.3, "yes": 1.15}
"""Variations make more of "none", and the rarer operations need more practice."""
_TIMES_A_FAMILY = {"friends": 2, "pals": 2}
_PUBLIC_SHARE = 0.05
_REVISION_SHARE = 0.05
_GENERATED_SHARE = 0.45
_CROWDED_SHARE = 0.45
_NEVER_TOLD_SHARE = 0.04
_CROWDED_CHARACTERS = 1500


@dataclass(frozen=True)
class Corpus:
    episodes: Sequence[Episode]
    turns: Sequence[LabelledTurn]
    near_misses: NearMisses
    public_examples: Sequence[Example] = ()
    public_turns: Sequence[LabelledTurn] = ()

    def examples(self, random: Random) -> list[Example]:
        """Each question about once, in a new setting every time."""
        asked = [
            Example.of(episode, asked)
            for episode in self.episodes
            for asked in episode.questions * _TIMES_A_FAMILY.get(episode.family, 1)
        ]
        own = [
            self._varied(each, random)
            for each in asked
            for _ in range(int(_TIMES_AN_EPOCH.get(each.operation, 1) + random.random()))
        ]
        revisions = [
            each
            for episode in self.episodes
            for each in (*replacements(episode), *retractions(episode, random))
        ]
        public = _some(self.public_examples, _PUBLIC_SHARE * len(own), random)
        generated = [self._generated(random) for _ in range(int(_GENERATED_SHARE * len(own)))]
        return [*own, *_some(revisions, _REVISION_SHARE * len(own), random), *public, *generated]

    def labelled_turns(self, random: Random) -> list[LabelledTurn]:
        turns = [
            *self.turns,
            *_some(self.public_turns, len(self.turns) / 16, random),
            *_some(list(self._turns_of_episodes()), len(self.turns) / 3, random),
            *(Generator(random).turn() for _ in range(len(self.turns) // 4)),
        ]
        return [replace(turn, text=retyped(turn.text, random)) for turn in turns]

    def crowded(self, example: Example, random: Random, count: int) -> Example:
        """Among near misses, as the reader gets it from a real space."""
        for line in self.near_misses.draw(example.question, example.lines, count, random):
            example = _with_stranger(example, line, random)
        return example

    def _generated(self, random: Random) -> Example:
        """At times under a speaker's name, or with its lines inside longer messages."""
        example = random.choice((Generator, Contrasts))(random).example()
        if random.random() < 0.15:
            asides = (
                random.choice(self.episodes).messages[0].split(". ")[0].rstrip(".") for _ in example.lines
            )
            lines = zip(asides, example.lines, strict=True)
            padded = (f"{aside}. {line}" if _may_follow(aside, line) else line for aside, line in lines)
            example = replace(example, lines=tuple(padded))
        if (
            random.random() < 0.3
            and example.operation != "list"
            and not example.question.startswith(REPLACED)
        ):
            example = (
                by_name(example, random, list(Generator(random).example().lines[: random.randint(0, 1)]))
                or example
            )
        return mistyped(replace(example, question=retyped(example.question, random)), random)

    def _varied(self, example: Example, random: Random) -> Example:
        crowded = random.random() < _CROWDED_SHARE
        strangers = self.near_misses.draw(example.question, example.lines, 8 if crowded else 1, random)
        if crowded and example.operation != "advice" and random.random() < _NEVER_TOLD_SHARE / _CROWDED_SHARE:
            return replace(example, lines=tuple(random.sample(strangers, len(strangers)))).unanswerable()
        if not crowded and example.operation in _ONE_LINE_SUFFICES:
            example = self._shortened(example, random)
        example, roll = reworded(example, random), random.random()
        if roll < 0.08:
            example = without_evidence(example, random) or example
        elif roll < 0.18:
            example = with_older_value(example, random) or example
        elif roll < 0.29 and (named := by_name(example, random, strangers[:3])):
            return named
        for line in strangers if crowded or random.random() < 0.2 else ():
            example = _with_stranger(example, line, random)
        return mistyped(replace(example, question=retyped(example.question, random)), random)

    def _shortened(self, example: Example, random: Random) -> Example:
        """Without the lines that bear least on the question. They cost time and teach little."""
        for _ in range(random.randint(2, 6)):
            kept = example.needed | {number - 1 for number in example.needed}
            spare = [number for number in range(len(example.lines)) if number not in kept]
            if len(spare) < 2:
                break
            likeness = {n: self.near_misses.likeness(example.question, example.lines[n]) for n in spare}
            example = example.without_line(min(spare, key=likeness.__getitem__))
        return example

    def _turns_of_episodes(self) -> Iterator[LabelledTurn]:
        """A message that answers a question has told something. Some of the questions come too."""
        for episode in (
            each for each in self.episodes if each.family not in ("guards", "documents", "manuals")
        ):
            told = sorted({number for asked in episode.questions for number in asked.messages})
            for line in (episode.messages[number] for number in told):
                if not PREFIXED.match(line):
                    yield LabelledTurn(line, (*_HOLDING, *(() if line.endswith("?") else ("tell", "paste"))))
            yield from (
                LabelledTurn(each.text, ASKING) for each in episode.questions[:1] if len(each.text) > 20
            )


def _may_follow(aside: str, line: str) -> bool:
    """After another sentence, a clipped correction would read as being about that one."""
    clipped = len(line.split()) < 4 or re.search(r"\b(?:it|it's|that|meant)\b", line, re.IGNORECASE)
    return not (clipped or PREFIXED.match(aside) or PREFIXED.match(line) or len(aside) > 60)


def _with_stranger(example: Example, line: str, random: Random) -> Example:
    if sum(map(len, example.lines)) + len(line) > _CROWDED_CHARACTERS:
        return example
    return example.with_line(random.randint(0, len(example.lines)), line)


def _some(items: Sequence, count: float, random: Random) -> list:
    return random.sample(items, min(int(count), len(items)))
