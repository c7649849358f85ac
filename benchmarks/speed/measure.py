"""Clocks and gauges."""

import platform
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import cpu_count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from benchmarks.harness import Server, print_table

T = TypeVar("T")
Times = Sequence[float]

_ROUNDS = 5


@dataclass(frozen=True)
class Turn:
    """A turn over HTTP: the client's wall time, and the server's account of it.

    `in_models` is what the networks took, in any stage. Cutting a text into tokens and making marks of
    the reader's output mostly fall outside it.
    """

    ms: float
    outcome: str
    recall_calls: int
    stages: dict[str, float]
    in_models: float

    @property
    def outside_models(self) -> float:
        return self.ms - self.in_models


def take_turn(server: Server, space: str, text: str) -> Turn:
    """The server must have no other client."""
    before = _model_ms(server)
    started = perf_counter()
    reply = server.post(space, "chat", text=text, remember=False)
    ms = (perf_counter() - started) * 1000
    trace = server.client.get(f"/v1/spaces/{space}/turns/{reply['turn_id']}").raise_for_status().json()
    return Turn(ms, reply["outcome"], reply["recall_calls"], trace["timings_ms"], _model_ms(server) - before)


def _model_ms(server: Server) -> float:
    metrics = server.client.get("/metrics").raise_for_status().text
    return float(re.findall(r"fieldwalk_model_seconds_sum (\S+)", metrics)[0]) * 1000


def share_outside_models(turns: Sequence[Turn]) -> str:
    """Of all their time."""
    return f"{sum(turn.outside_models for turn in turns) / sum(turn.ms for turn in turns):.1%}"


def timed(call: Callable[..., object], *arguments: Any, **options: Any) -> float:
    """Milliseconds."""
    started = perf_counter()
    call(*arguments, **options)
    return (perf_counter() - started) * 1000


def timer(call: Callable[[T], object]) -> Callable[[T], float]:
    return lambda item: timed(call, item)


def in_rounds(systems: Mapping[str, Callable[[T], Any]], items: Sequence[T]) -> dict[str, list[Any]]:
    """Each system's results for all items but the first, which warms it up.

    The systems take turns, so that a change in the machine's speed meets them all.
    """
    results: dict[str, list[Any]] = {name: [] for name in systems}
    step = -(-len(items) // _ROUNDS)
    for start in range(0, len(items), step):
        for name, system in systems.items():
            results[name] += map(system, items[start : start + step])
    return {name: each[1:] for name, each in results.items()}


def spread(times: Times) -> list[str]:
    """The median and the 95th percentile."""
    return [f"{ms:.2f}" for ms in np.percentile(times, [50, 95])]


def ratio(times: Times, others: Times) -> str:
    return f"{np.median(times) / np.median(others):.3g}"


def print_times(title: str, times: Mapping[str, Times]) -> None:
    print_table([title, "median ms", "p95 ms", "n"], [[k, *spread(v), len(v)] for k, v in times.items()])
    print()


def resident_mb(server: Server, gauge: str = "VmRSS") -> int:
    """From Linux's /proc, in millions of bytes. `VmHWM` is the peak."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(rf"{gauge}:\s*(\d+)", status)[0]) * 1024 // 10**6


def print_machine() -> None:
    print(f"{cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n", flush=True)


@contextmanager
def folder(kept: Path | None) -> Iterator[Path]:
    with TemporaryDirectory(prefix="fieldwalk-") as scratch:
        yield kept or Path(scratch)
