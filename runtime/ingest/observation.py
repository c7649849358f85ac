"""How far each embedded chunk lies from the field: 0 along it, 1 at a right angle or more."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from runtime.models.embedders import unit
from vault.records import Vector

_READING_PULL = 0.5


def _drift(field: Vector, vector: Vector) -> float:
    return math.acos(min(1.0, max(0.0, float((field * vector).sum())))) / (math.pi / 2)


def parallel(field: Vector, vectors: Sequence[Vector]) -> list[float]:
    return [_drift(field, vector) for vector in vectors]


def sequential(field: Vector, vectors: Sequence[Vector]) -> list[float]:
    """A copy of the field turns toward each chunk once it is read, so drift marks changes of topic."""
    drifts = []
    for vector in vectors:
        drifts.append(_drift(field, vector))
        turned = field + np.float32(_READING_PULL) * vector
        field = unit(turned)
    return drifts


OBSERVATIONS: dict[str, Callable[[Vector, Sequence[Vector]], list[float]]] = {
    "parallel": parallel,
    "sequential": sequential,
}
