"""Replay: rerun recorded turns against the memory as it stood, and compare them with the record."""

from runtime.replay.comparing import replay
from runtime.replay.report import Comparison, Report

__all__ = ["Comparison", "Report", "replay"]
