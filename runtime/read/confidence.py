"""The chance that there are grounds, and the chance that the reader's answer is right."""

import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Literal

from runtime.read.excerpts import Excerpt
from runtime.read.operands import Operand
from runtime.read.passes import PAIRED, Pass
from runtime.retrieve.coverage import Coverage
from runtime.understand.question import Question

Signs = Mapping[str, float]

WEIGHTS: Mapping[str, Signs] = json.loads(
    files("runtime.read").joinpath("confidence.json").read_text("utf-8")
)
"""Two logistic models over `signs`, fitted by training/calibration.py."""

_FAR = 6.0
_USUAL_CLOSENESS = 0.7
_KINDS = {
    **dict.fromkeys(("list", "count", "sum"), "all"),
    **dict.fromkeys(("first", "last", "order", *PAIRED), "compared"),
    **dict.fromkeys(("advice", "quote"), "quoted"),
    **dict.fromkeys(("yes", "no"), "verdict"),
}


def signs(first: Pass, last: Pass, question: Question, coverage: Coverage) -> Signs:
    """`last` is `first` again where there was one pass. It must have marked something."""
    found = {"bias": 1.0, **_of_the_reader(first, last), **_of_recall(first.lines, last, question, coverage)}
    if last.taken[0].sentence.memory.role == "document":
        return found | _within("document", found)
    if among_speakers(question, first.lines):
        return {**found, **_within("by name", found), **_of_speakers(first.lines, last, question, coverage)}
    return found


def among_speakers(question: Question, lines: Sequence[Excerpt]) -> bool:
    """Whether it asks about a speaker by name, or about the asker where others have spoken too."""
    others = (each.memory.speaker not in (None, *question.speakers) for each in lines)
    return bool(question.called) or (question.personal and bool(question.speakers) and any(others))


def chance_of(what: Literal["grounds", "right"], found: Signs, besides: float = 0.0) -> float:
    logit = besides + sum(WEIGHTS[what].get(name, 0.0) * value for name, value in found.items())
    return (1 + math.tanh(logit / 2)) / 2


def _of_the_reader(first: Pass, last: Pass) -> dict[str, float]:
    """How sure it is, how clear its marks stand of the rest, and whether two passes agree."""
    marking, best = last.marking, last.taken[0]
    kind, place = _KINDS.get(marking.operation, "one"), last.lines.index(best.excerpt)
    later = [each for each in last.rivals if last.lines.index(each.excerpt) > place]
    marked = [first.lines.index(each.excerpt) for each in last.taken]
    unmarked = [
        (_clipped(odds), line > max(marked))
        for line, odds in enumerate(first.marking.bearing)
        if line not in marked
    ]
    return {
        marking.operation: 1.0,
        "grounds": _logit(marking.grounds),
        "grounds at first": _logit(first.marking.grounds),
        "strongest": _odds(last.taken),
        "strongest at first": _odds(first.taken),
        "lead at first": _lead(first),
        "passes differ": float(first.decision != last.decision),
        "replaced": _clipped(marking.earlier[place]),
        "words": math.log(1 + len(best.text.split())),
        f"{kind}: operation": _logit(marking.chance),
        f"{kind}: weakest": _odds(last.taken[::-1]),
        f"{kind}: lead": _lead(last),
        f"{kind}: rival": max(_odds(last.rivals), -3),
        f"{kind}: later rival": max(_odds(later), -3),
        "marks": math.log(len(last.taken)),
        f"{kind}: in one line": float(len({each.excerpt for each in last.taken}) == 1),
        "bearing": _clipped(marking.bearing[place]),
        "bearing of the best line": _clipped(max(first.marking.bearing)),
        f"{kind}: unmarked bearing": max((odds for odds, _ in unmarked), default=-_FAR),
        f"{kind}: later bearing": max((odds for odds, after in unmarked if after), default=-_FAR),
    }


def _of_recall(lines: Sequence[Excerpt], read: Pass, question: Question, coverage: Coverage) -> Signs:
    """A second opinion: how well the marked lines meet the question, by their words and their vectors."""
    marked = [each.excerpt for each in read.taken]
    met, closeness = _met(marked, coverage), marked[0].closeness
    later = lines[max(map(lines.index, marked)) + 1 :]
    return {
        "met by a later line": max((coverage.share(each.terms) for each in later), default=0.0),
        "met": met,
        "all met": float(met > 0.95),
        "met by the best line": max(coverage.share(each.terms) for each in lines),
        "met by all lines": _met(lines, coverage),
        "closeness": 0.0 if closeness is None else min(closeness, 1.5) - _USUAL_CLOSENESS,
        "behind the best": min(max(each.worth for each in lines) - marked[0].worth, 10) / 5,
        "terms asked": math.log(1 + len(question.terms)),
        "length": sum(len(each.text) for each in lines) / 1000,
    }


def _of_speakers(lines: Sequence[Excerpt], read: Pass, question: Question, coverage: Coverage) -> Signs:
    """Whether what meets the question is of the one whom it names: they said it, or it speaks of them."""
    names = question.called or question.speakers
    spoken_of = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})(?:['’]s| [a-z])")
    theirs = [
        each
        for each in lines
        if each.memory.speaker in question.speakers or spoken_of.search(each.text, len(each.label))
    ]
    others = [each for each in lines if each not in theirs]
    return {
        "by name: their mark": float(read.taken[0].excerpt in theirs),
        "by name: their best line": float(max(lines, key=lambda each: each.worth) in theirs),
        "by name: met by them": max((coverage.share(each.terms) for each in theirs), default=0.0),
        "by name: met by others": max((coverage.share(each.terms) for each in others), default=0.0),
    }


def _within(setting: str, found: Signs) -> dict[str, float]:
    """These signs may weigh otherwise in that setting."""
    names = ("bias", "grounds", "strongest", "met", "closeness")
    return {f"{setting}: {name}": found[name] for name in names}


def _met(lines: Iterable[Excerpt], coverage: Coverage) -> float:
    return coverage.share(frozenset[str]().union(*(each.terms for each in lines)))


def _lead(read: Pass) -> float:
    return math.log(0.3 + _clipped(max(_odds(read.taken[::-1]) - _odds(read.rivals), 0)))


def _odds(marked: Sequence[Operand]) -> float:
    """Of the first."""
    return _clipped(marked[0].odds) if marked else -_FAR


def _logit(chance: float) -> float:
    return _clipped(math.log((chance + 1e-6) / (1 - chance + 1e-6)))


def _clipped(value: float) -> float:
    return max(min(value, _FAR), -_FAR)
