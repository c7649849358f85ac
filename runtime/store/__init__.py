"""Everything between a turn and the log. Start at `journal.py`."""

from runtime.store.importing import Entry, Imported
from runtime.store.journal import Journal
from runtime.store.retry import retry_on_conflict
from runtime.store.turns import OpenTurn

__all__ = ["Entry", "Imported", "Journal", "OpenTurn", "retry_on_conflict"]
