"""The field: where a dialogue stands, and how a prompt moves it."""

from runtime.field.dialogue import Commit, Dialogue, attend
from runtime.field.state import FieldState, SessionState, committed_vector

__all__ = ["Commit", "Dialogue", "FieldState", "SessionState", "attend", "committed_vector"]
