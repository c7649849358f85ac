"""What a program imports: a server's clients, and the embedded runtime. docs/python.md describes them."""

from typing import TYPE_CHECKING

from fieldwalk.client import AsyncClient, Client
from fieldwalk.errors import FieldwalkError
from fieldwalk.reports import (
    ErasurePreview,
    ImportReport,
    SessionSummary,
    SpaceSummary,
    StoredDocument,
    TurnSummary,
)
from fieldwalk.values import (
    Citation,
    Context,
    ContextItem,
    Filter,
    GateVerdict,
    Memory,
    Message,
    Recalled,
    ReservedPosition,
    StoredFact,
    TurnResult,
    Version,
)

if TYPE_CHECKING:
    from runtime import ChatRuntime as ChatRuntime
    from runtime import RuntimeConfig as RuntimeConfig

# Without the two above, so that `import *` loads no more than the client.
__all__ = [
    "AsyncClient",
    "Citation",
    "Client",
    "Context",
    "ContextItem",
    "ErasurePreview",
    "FieldwalkError",
    "Filter",
    "GateVerdict",
    "ImportReport",
    "Memory",
    "Message",
    "Recalled",
    "ReservedPosition",
    "SessionSummary",
    "SpaceSummary",
    "StoredDocument",
    "StoredFact",
    "TurnResult",
    "TurnSummary",
    "Version",
]

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name):
        if name not in ("ChatRuntime", "RuntimeConfig"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from fieldwalk.embedded import load_runtime

        return getattr(load_runtime(), name)
