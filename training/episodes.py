"""Reads the episodes and the labelled turns in data/. README.md describes both formats."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).with_name("data")
WHOLE_MESSAGE = "*"
_HELD_OUT_ONE_IN = 12
_WITHOUT_EARLIER_VALUES = ("changes", "meaning", "reckon", "terse", "wordy")


@dataclass(frozen=True)
class Mark:
    """Verbatim text of the message with this index."""

    message: int
    text: str


@dataclass(frozen=True)
class Asked:
    """`earlier` are the values that the answer has replaced, oldest first."""

    text: str
    operation: str
    marks: tuple[Mark, ...] = ()
    earlier: tuple[Mark, ...] = ()

    @property
    def messages(self) -> set[int]:
        return {mark.message for mark in (*self.marks, *self.earlier)}


@dataclass(frozen=True)
class Episode:
    family: str
    messages: tuple[str, ...]
    questions: tuple[Asked, ...]

    @property
    def held_out(self) -> bool:
        return is_held_out(self.messages[0])

    @property
    def labels_earlier(self) -> bool:
        return self.family not in _WITHOUT_EARLIER_VALUES


def is_held_out(text: str) -> bool:
    """By content, so that new data moves nothing from one side to the other."""
    return zlib.crc32(text.encode()) % _HELD_OUT_ONE_IN == 0


def episodes(folder: Path = DATA / "episodes") -> Iterator[Episode]:
    for path in sorted(folder.glob("*.txt")):
        for block in f"\n{path.read_text(encoding='utf-8')}".split("\n#")[1:]:
            lines = [line.split(" ", 1) for line in block.splitlines()[1:] if line.strip()]
            numbered = {key: text for key, text in lines if key != "Q"}
            questions = tuple(_asked(text, numbered, path) for key, text in lines if key == "Q")
            yield Episode(path.stem.rsplit("-", 1)[0], tuple(numbered.values()), questions)


def labelled_turns(folder: Path = DATA / "acts") -> Iterator[tuple[str, str]]:
    """Each turn's label and text."""
    for path in sorted(folder.glob("*.txt")):
        for line in filter(str.strip, path.read_text(encoding="utf-8").splitlines()):
            label, text = line.split(" | ", 1)
            yield label, text


def _asked(line: str, messages: dict[str, str], path: Path) -> Asked:
    def mark(written: str) -> Mark:
        number, text = written.split(":", 1)
        if number not in messages or not (text == WHOLE_MESSAGE or text in messages[number]):
            raise ValueError(f"{path.name}: message {number} does not hold {text!r}, in: {line}")
        return Mark(list(messages).index(number), text)

    question, operation, *groups = line.split(" | ")
    return Asked(question, operation, *(tuple(map(mark, group.split(" ; "))) for group in groups))
