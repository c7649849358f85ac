"""A turn: understand, commit, gate, walk, brief, read, reply, log. Start at `chat.py`.

The names below are the public Python surface; docs/python.md describes them.
"""

from typing import TYPE_CHECKING

from fieldwalk.values import (
    Citation,
    Context,
    ContextItem,
    GateVerdict,
    Message,
    Recalled,
    ReservedPosition,
    TurnResult,
)
from runtime.config import RuntimeConfig, telemetry  # noqa: F401
from vault.errors import FieldwalkError

if TYPE_CHECKING:
    from runtime.chat import ChatRuntime

__all__ = [
    "ChatRuntime",
    "Citation",
    "Context",
    "ContextItem",
    "FieldwalkError",
    "GateVerdict",
    "Message",
    "Recalled",
    "ReservedPosition",
    "RuntimeConfig",
    "TurnResult",
]


def __getattr__(name: str) -> object:
    """FAISS and onnxruntime load only with `ChatRuntime`, so commands that take no turn start quickly."""
    if name != "ChatRuntime":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from runtime.chat import ChatRuntime

    return ChatRuntime
