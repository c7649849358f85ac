"""Changed facts, resolved when they are read. Nothing here writes, so deleting a correction undoes it."""

from runtime.revision.history import history
from runtime.revision.ranking import rerank
from runtime.revision.settling import settle
from runtime.revision.statements import Settled, Statement

__all__ = ["Settled", "Statement", "history", "rerank", "settle"]
