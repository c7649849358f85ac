"""Long texts with model-written needles in them. The filler comes from a file."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, cycle, islice
from pathlib import Path

from benchmarks.datasets import longmemeval
from runtime.understand.sentences import sentence_spans

LENGTHS = (500, 2_000, 5_000, 20_000, 50_000)
POSITIONS = (0.0, 0.25, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class Needle:
    sentence: str
    value: str
    question: str
    paraphrase: str


@dataclass(frozen=True)
class Haystack:
    """It holds one needle at each of `POSITIONS`."""

    name: str
    words: int
    text: str
    needles: Sequence[Needle]


_FILE = Path(__file__).parent.parent / "data" / "needles.toml"
NEEDLES = [Needle(*row) for row in tomllib.loads(_FILE.read_text(encoding="utf-8"))["needles"]]


def read_filler(path: Path) -> list[str]:
    """The sentences, each with the space after it, of a text file or of the chats in a LongMemEval file."""
    if path.suffix == ".json":
        text = "\n\n".join(item["text"] for case in longmemeval.read(path) for item in case.items)
    else:
        text = path.read_text(encoding="utf-8")
    starts = [start for start, _ in sentence_spans(text)]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]


def haystacks(filler: Sequence[str], rounds: int, lengths: Sequence[int] = LENGTHS) -> Iterator[Haystack]:
    """Filler and needles move on from one haystack to the next, so that no needle is tied to a position."""
    sentences = cycle(filler)
    for turn in range(rounds):
        for number, words in enumerate(lengths):
            first = len(POSITIONS) * turn + 6 * number
            needles = list(islice(cycle(NEEDLES), first, first + len(POSITIONS)))
            yield Haystack(f"hay-{words}-{turn}", words, _hide(needles, _take(sentences, words)), needles)


def _take(sentences: Iterator[str], words: int) -> list[str]:
    taken = []
    while words > 0:
        taken.append(next(sentences))
        words -= len(taken[-1].split())
    return taken


def _hide(needles: Sequence[Needle], sentences: list[str]) -> str:
    before = [0, *accumulate(len(sentence.split()) for sentence in sentences)]
    for position, needle in reversed(list(zip(POSITIONS, needles, strict=True))):
        at = next(index for index, words in enumerate(before) if words >= position * before[-1])
        unfinished = at and not sentences[at - 1].endswith((". ", "! ", "? ", "\n"))
        sentences.insert(at, ("\n" if unfinished else "") + needle.sentence + " ")
    return "".join(sentences).strip()
