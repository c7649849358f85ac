"""The field: where a dialogue stands, and how a prompt moves it."""

from runtime.field.dialogue import Dialogue
from runtime.field.state import FieldState, SessionState, committed_vector

__all__ = ["Dialogue", "FieldState", "SessionState", "committed_vector"]
