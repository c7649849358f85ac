"""One turn: config, ingest, field, gate, walk, realizers, models and replay.

The names below are the public Python surface; docs/python.md describes them.
"""

import os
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
from runtime.config import RuntimeConfig
from vault.errors import FieldwalkError

if TYPE_CHECKING:
    from runtime.chat import ChatRuntime

# onnxruntime reads this once, as it is imported, and every way to a model passes through here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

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
