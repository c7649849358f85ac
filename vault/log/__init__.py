"""The log: the truth from which every index is rebuilt. In SQLite by default, or in PostgreSQL."""

from vault.log.flips import Flip
from vault.log.heads import SpaceSummary
from vault.log.keys import ApiKey
from vault.log.log import Log
from vault.log.opening import open_log

__all__ = ["ApiKey", "Flip", "Log", "SpaceSummary", "open_log"]
