"""Which marks an operation takes, and the chance that its answer is right."""

import json
import math
from collections.abc import Mapping, Sequence
from importlib.resources import files

from runtime.models.marks import Mark, Marking

SEVERAL = ("list", "count", "sum", "first", "last", "order", "advice", "quote")
PAIRED = ("diff", "between")
WEIGHTS: Mapping[str, float] = json.loads(
    files("runtime.read").joinpath("confidence.json").read_text("utf-8")
)
"""A logistic model over `signs`, fitted by training/calibration.py."""

_FAR = 7.0


def taken(marking: Marking) -> Sequence[Mark]:
    marks = marking.marks
    if marking.operation not in SEVERAL:
        return marks[: 2 if marking.operation in PAIRED else 1]
    fewest = 2 if marking.operation in ("sum", "first", "last", "order") else 1
    return marks[: max(sum(mark.odds > 0 for mark in marks), fewest)]


def signs(marking: Marking) -> dict[str, float]:
    """How sure the reader is of grounds and of the operation, and how clear its marks stand of the rest."""
    chosen = taken(marking)
    rest = marking.marks[len(chosen) :]
    weakest = min((mark.odds for mark in chosen), default=-_FAR)
    rival = rest[0].odds if rest else -_FAR
    kind = (
        "several"
        if marking.operation in SEVERAL + PAIRED
        else "verdict"
        if marking.operation in ("yes", "no")
        else "one"
    )
    return {
        "bias": 1.0,
        marking.operation: 1.0,
        "grounds": _clipped(_logit(marking.grounds)),
        f"{kind}: operation": _clipped(_logit(marking.chance)),
        f"{kind}: weakest": _clipped(weakest),
        f"{kind}: lead": math.log(0.1 + _clipped(weakest - rival)),
        f"{kind}: rival": _clipped(rival),
        "replaced": _clipped(max((marking.earlier[mark.line] for mark in chosen), default=0.0)),
    }


def confidence(marking: Marking) -> float:
    logit = sum(WEIGHTS.get(name, 0.0) * value for name, value in signs(marking).items())
    return (1 + math.tanh(logit / 2)) / 2


def _logit(chance: float) -> float:
    return math.log((chance + 1e-6) / (1 - chance + 1e-6))


def _clipped(value: float) -> float:
    return max(min(value, _FAR), -_FAR)
