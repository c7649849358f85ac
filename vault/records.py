"""The values that a space holds."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fieldwalk.values import Memory, Version

__all__ = ["Episode", "Link", "Memory", "Passage", "Vector", "Version"]

Vector = NDArray[np.float32]


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    """A span of a memory's text, indexed as one row. Without a vector it is found by keyword only."""

    start: int
    end: int
    vector: Vector | None


@dataclass(frozen=True, slots=True, eq=False)
class Episode:
    """A memory with the passages under which it is indexed: what the log stores and the vault takes."""

    memory: Memory
    passages: tuple[Passage, ...]


@dataclass(frozen=True, slots=True)
class Link:
    """The memory `newer` revises a claim of `older`, repeats it, or takes it back."""

    kind: Literal["revises", "repeats", "retracts"]
    newer: str
    older: str
