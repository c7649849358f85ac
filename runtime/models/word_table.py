"""A network's word vectors, read from their file as they are used."""

import mmap
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnxruntime import OrtValue

NAME = "c0"
"""The table is a graph's first constant, and so also stands first in its weights file."""
KEPT_SECONDS = 5.0


class WordTable:
    """Most of a model's bytes. Left to onnxruntime, each page stays resident once a word on it has been seen,
    so a server grows with its users' vocabulary for hours."""

    def __init__(self, graph: Path, config: Mapping[str, Any]) -> None:
        rows, width = config["vocab_size"], config.get("hidden_size") or config["dim"]
        with graph.with_suffix(".weights").open("rb") as file:
            self._map = mmap.mmap(file.fileno(), rows * width * 4, access=mmap.ACCESS_READ)
        self.value = OrtValue.ortvalue_from_numpy(np.frombuffer(self._map, np.float32).reshape(rows, width))
        self._released = time.monotonic()

    def release_if_due(self) -> None:
        """The pages stay in the system's file cache, so a run in progress just maps them again."""
        if hasattr(mmap, "MADV_DONTNEED") and time.monotonic() - self._released >= KEPT_SECONDS:
            self._released = time.monotonic()
            self._map.madvise(mmap.MADV_DONTNEED)
