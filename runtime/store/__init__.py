"""The journal: everything between `ChatRuntime` and the log."""

from fieldwalk.reports import Page, TurnSummary
from runtime.store.amending import Amending
from runtime.store.browsing import Browsing
from runtime.store.documents import Documents
from runtime.store.facts import Facts
from runtime.store.importing import Entry, Imported, Importing
from runtime.store.replies import RecordedReply, Replies
from runtime.store.retry import retry_on_conflict
from runtime.store.sessions import Sessions
from runtime.store.turns import OpenTurn, Turns

__all__ = [
    "Entry",
    "Imported",
    "Journal",
    "OpenTurn",
    "Page",
    "RecordedReply",
    "TurnSummary",
    "retry_on_conflict",
]


class Journal(Turns, Replies, Amending, Importing, Facts, Documents, Sessions, Browsing):
    """One object, declared in groups. Every method blocks, and may be called from many threads."""
