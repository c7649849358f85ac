"""The way that a turn went."""

from dataclasses import dataclass

from runtime.field import Commit, FieldState
from runtime.read.excerpts import Excerpts
from runtime.retrieve.gate import GateCheck
from runtime.retrieve.searcher import Hits, Searcher
from runtime.retrieve.walk.generate import Walk


@dataclass(frozen=True)
class Course:
    """What each stage returned, or nothing for one that did not run."""

    probe: FieldState | None = None
    commit: Commit | None = None
    gate: GateCheck | None = None
    walk: Walk | None = None
    excerpts: tuple[Excerpts, ...] = ()

    @property
    def recall_calls(self) -> int:
        """The gate recalls all parts in one call."""
        return (self.gate is not None) + len(self._walked())

    def touched(self, searcher: Searcher) -> frozenset[tuple[str, str]]:
        """(space, memory id) of all that was recalled, or shown to the reader."""
        gated = (self.gate.hits, *self.gate.of_parts) if self.gate else ()
        shown = [line.memory for each in self.excerpts for line in each.lines]
        shown += [passage.memory for each in self.excerpts for passage in each.passages]
        return frozenset((searcher.vault_of(memory).space, memory.id) for memory in shown).union(
            *(hits.found for hits in (*gated, *self._walked()))
        )

    def _walked(self) -> list[Hits]:
        """The walk's own recalls, without one that it took over from the gate."""
        steps = self.walk.steps if self.walk else []
        return [step.hits for step in steps if not (self.gate and step.hits is self.gate.hits)]
