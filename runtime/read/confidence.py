"""Which marks an operation takes, and the chances that there are grounds and that the answer is right."""

import json
import math
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Literal

from runtime.models.marks import Mark, Marking
from runtime.retrieve.coverage import meets
from runtime.understand.phrasing import LIGHT_TERMS
from vault.terms import terms

SEVERAL = ("list", "count", "sum", "first", "last", "order", "advice", "quote")
PAIRED = ("diff", "between")
WEIGHTS: Mapping[str, Mapping[str, float]] = json.loads(
    files("runtime.read").joinpath("confidence.json").read_text("utf-8")
)
"""Two logistic models over `signs`, fitted by training/calibration.py."""

_FAR = 7.0


def taken(marking: Marking) -> Sequence[Mark]:
    marks = marking.marks
    if marking.operation not in SEVERAL:
        return marks[: 2 if marking.operation in PAIRED else 1]
    fewest = 2 if marking.operation in ("sum", "first", "last", "order") else 1
    return marks[: max(sum(mark.odds > 0 for mark in marks), fewest)]


def signs(marking: Marking, question: str, lines: Sequence[str]) -> dict[str, float]:
    """How sure the reader is, how far its marks stand out, and how much of the question they meet."""
    chosen = taken(marking)
    rest = marking.marks[len(chosen) :]
    weakest, rival = (each[place].odds if each else -_FAR for each, place in ((chosen, -1), (rest, 0)))
    operation = marking.operation
    kind = "several" if operation in SEVERAL + PAIRED else "verdict" if operation in ("yes", "no") else "one"
    asked = set(terms(question)) - LIGHT_TERMS
    met = _met(asked, " ".join(lines[mark.line] for mark in chosen))
    return {
        "bias": 1.0,
        operation: 1.0,
        "grounds": _clipped(_logit(marking.grounds)),
        "strongest": _clipped(chosen[0].odds if chosen else -_FAR),
        f"{kind}: operation": _clipped(_logit(marking.chance)),
        f"{kind}: weakest": _clipped(weakest),
        f"{kind}: lead": math.log(0.1 + _clipped(max(weakest - rival, 0))),
        f"{kind}: rival": _clipped(rival),
        "replaced": _clipped(max((marking.earlier[mark.line] for mark in chosen), default=0.0)),
        "met by the marks": met,
        "length": sum(map(len, lines)) / 1000,
        "all met": float(met > 0.95),
        "met by any line": _met(asked, " ".join(lines)),
    }


def chance_of(what: Literal["grounds", "right"], found: Mapping[str, float]) -> float:
    logit = sum(WEIGHTS[what].get(name, 0.0) * value for name, value in found.items())
    return (1 + math.tanh(logit / 2)) / 2


def _met(asked: set[str], text: str) -> float:
    found = set(terms(text))
    return sum(meets(term, found) for term in sorted(asked)) / len(asked) if asked else 0.5


def _logit(chance: float) -> float:
    return math.log((chance + 1e-6) / (1 - chance + 1e-6))


def _clipped(value: float) -> float:
    return max(min(value, _FAR), -_FAR)
