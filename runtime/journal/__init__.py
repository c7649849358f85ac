"""The journal: everything between `ChatRuntime` and the log."""

from fieldwalk.reports import Page, TurnSummary
from runtime.journal.amending import Amending
from runtime.journal.browsing import Browsing
from runtime.journal.documents import Documents
from runtime.journal.facts import Facts
from runtime.journal.importing import Entry, Imported, Importing
from runtime.journal.replies import RecordedReply, Replies
from runtime.journal.retry import retry_on_conflict
from runtime.journal.sessions import Sessions
from runtime.journal.turns import OpenTurn, Turns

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
