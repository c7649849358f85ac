"""What a replay found."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from statistics import median
from typing import Any, Literal, Self

Excuse = Literal["erasure", "engine", "model"]
"""Why a turn cannot be held to its recorded hash."""

ChangeKind = Literal["newly_answered", "newly_refused", "reworded", "other_evidence", "not_run"]

_NOT_COMPARED = ("understand", "ingest", "digest", "log")


@dataclass(frozen=True, slots=True)
class ReplySummary:
    """`surface` is None where it was erased. `ms` is that of the stages that decide a reply."""

    outcome: str
    surface: str | None
    trace_hash: str
    recall_calls: int
    ms: float
    gate_fired: bool

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> Self:
        ms = sum(ms for stage, ms in record["timings_ms"].items() if stage not in _NOT_COMPARED)
        parts = record["outcome"], record.get("surface"), record["trace_hash"], record["recall_calls"]
        return cls(*parts, round(ms, 2), record["gate"]["fired"])

    @property
    def refused(self) -> bool:
        return self.gate_fired or self.outcome in ("refused", "ungrounded")


@dataclass(frozen=True, slots=True)
class Comparison:
    """A recorded turn beside its rerun."""

    space: str
    session: str
    turn_id: str
    text: str | None
    before: ReplySummary
    after: ReplySummary | None
    excuse: Excuse | None
    violation: bool

    @property
    def kind(self) -> ChangeKind | None:
        """None if the hash was reproduced."""
        if self.after is None:
            return "not_run"
        if self.after.trace_hash == self.before.trace_hash:
            return None
        if self.after.refused != self.before.refused:
            return "newly_refused" if self.after.refused else "newly_answered"
        return "other_evidence" if self.after.surface == self.before.surface else "reworded"


@dataclass
class Report:
    """Only the turns that differ are kept whole."""

    overrides: Mapping[str, Any]
    turns: int = 0
    differences: list[Comparison] = field(default_factory=list)
    _calls: Counter[str] = field(default_factory=Counter)
    _ms: dict[str, list[float]] = field(default_factory=lambda: {"before": [], "after": []})

    def add(self, comparison: Comparison) -> None:
        self.turns += 1
        if comparison.kind or comparison.violation:
            self.differences.append(comparison)
        if comparison.after and comparison.before.outcome != "noted":
            for side, reply in (("before", comparison.before), ("after", comparison.after)):
                self._calls[side] += reply.recall_calls
                self._ms[side].append(reply.ms)

    @property
    def changed(self) -> int:
        return sum(1 for each in self.differences if each.kind and not each.excuse)

    @property
    def unverifiable(self) -> int:
        return sum(1 for each in self.differences if each.excuse)

    @property
    def null_lift_violations(self) -> int:
        return sum(each.violation for each in self.differences)

    @property
    def passed(self) -> bool:
        """With overrides, changes are what was asked about. Without, every one is a fault."""
        return not self.null_lift_violations and (bool(self.overrides) or not self.changed)

    def as_json(self) -> dict[str, Any]:
        kinds = Counter(each.kind for each in self.differences if not each.excuse)
        return {
            "turns": self.turns,
            "changed": self.changed,
            "unverifiable": self.unverifiable,
            "null_lift_violations": self.null_lift_violations,
            "passed": self.passed,
            "set": dict(self.overrides),
            "newly_answered": kinds["newly_answered"],
            "newly_refused": kinds["newly_refused"],
            "reworded": kinds["reworded"],
            "other_evidence": kinds["other_evidence"],
            "recall_calls": {side: self._calls[side] for side in self._ms},
            "latency_ms": {side: round(median(ms or [0]), 2) for side, ms in self._ms.items()},
            "differences": [{**asdict(each), "kind": each.kind} for each in self.differences],
        }
