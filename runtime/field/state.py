"""`FieldState`, and the state that a session keeps between turns."""

import base64
import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from runtime.field.rotation import Blade
from runtime.understand.question import Question
from runtime.understand.reference import Referent
from vault.field import Field
from vault.records import Vector


@dataclass(frozen=True, eq=False, kw_only=True)
class FieldState(Field):
    """Where the dialogue stands: the vault's field, and the question as it reads there.

    A compound question has a field for each of its `parts`. `seen` are the memories cited so far on this
    topic.
    """

    question: Question
    parts: tuple["FieldState", ...] = ()
    seen: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class SessionState:
    """What the committed turns left behind. `F` is None before the first, and after a change of embedder."""

    turn: int = 0
    F: Vector | None = None
    blade: Blade | None = None
    terms: tuple[tuple[str, float], ...] = ()
    focus: tuple[Referent, ...] = ()
    question: str = ""
    seen: tuple[str, ...] = ()

    def dump(self, embedder: str) -> bytes:
        blade = self.blade and [_pack(self.blade.u), _pack(self.blade.v), self.blade.angle]
        state = {
            "embedder": embedder,
            "turn": self.turn,
            "F": None if self.F is None else _pack(self.F),
            "blade": blade,
            "terms": self.terms,
            "focus": [[referent.text, referent.sort] for referent in self.focus],
            "question": self.question,
            "seen": self.seen,
        }
        return json.dumps(state, separators=(",", ":")).encode()

    @classmethod
    def load(cls, saved: bytes | None, embedder: str | None = None) -> "SessionState":
        if saved is None:
            return cls()
        state: dict[str, Any] = json.loads(saved)
        same_space = embedder in (None, state["embedder"])
        blade = state["blade"] if same_space else None
        return cls(
            turn=state["turn"],
            F=_unpack(state["F"]) if same_space and state["F"] is not None else None,
            blade=Blade(_unpack(blade[0]), _unpack(blade[1]), blade[2]) if blade else None,
            terms=tuple((term, weight) for term, weight in state["terms"]),
            focus=tuple(Referent(*each) for each in state["focus"]),
            question=state["question"],
            seen=tuple(state["seen"]),
        )


def committed_vector(dialogue: bytes | None, dimension: int) -> Vector | None:
    """`F` of a saved session, if it has one of this dimension."""
    vector = SessionState.load(dialogue).F
    return vector if vector is not None and len(vector) == dimension else None


def _pack(vector: Vector) -> str:
    return base64.b64encode(vector.astype("<f4").tobytes()).decode()


def _unpack(text: str) -> Vector:
    return np.frombuffer(base64.b64decode(text), "<f4").astype(np.float32)
