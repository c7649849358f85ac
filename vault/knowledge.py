"""An operator's facts. They are stored and recalled as memories; this module reads them as facts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from vault.records import Memory


@dataclass(frozen=True, slots=True)
class Fact:
    key: str
    value: str
    metadata: Mapping[str, Any]

    @classmethod
    def of(cls, memory: Memory) -> Self:
        return cls(memory.ref or "", memory.text, memory.metadata)

    @property
    def reserved_token(self) -> str | None:
        """Text that must reach any reply that this fact grounds."""
        return self._text("reserved_token")

    @property
    def prefix_target(self) -> str:
        """The text around which a snippet is to be cut."""
        return self._text("prefix_target") or self.reserved_token or self.value

    def _text(self, name: str) -> str | None:
        value = self.metadata.get(name)
        return value if isinstance(value, str) and value.strip() else None


class KnowledgeStore:
    """The facts among one turn's recalled memories.

    `recalled` pairs each memory with its relevance from 0 to 1, best first. All three readings see the
    same facts: those that reach `min_score`.
    """

    def __init__(self, recalled: Iterable[tuple[Memory, float]], min_score: float) -> None:
        kept = {m.id: m for m, score in recalled if m.role == "fact" and score >= min_score}
        self.facts = tuple(Fact.of(memory) for memory in kept.values())

    def format_context(self) -> str:
        """One `key: value` line for each fact."""
        return "\n".join(" ".join(f"{fact.key}: {fact.value}".splitlines()) for fact in self.facts)

    def get_reserved_position(self) -> str | None:
        """The facts' reserved tokens, one a line, or None if no fact has one."""
        tokens = dict.fromkeys(fact.reserved_token for fact in self.facts)
        return "\n".join(token for token in tokens if token) or None

    def get_prefix_targets(self) -> list[str]:
        return list(dict.fromkeys(fact.prefix_target for fact in self.facts))
