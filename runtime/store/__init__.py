"""Everything between a turn and the log. Start at `journal.py`."""

from runtime.store.importing import Imported, KeyedMessage
from runtime.store.journal import Journal
from runtime.store.retry import retry_on_conflict
from runtime.store.turns import OpenTurn

__all__ = ["Imported", "Journal", "KeyedMessage", "OpenTurn", "retry_on_conflict"]
