"""Runtimes in this process, at a fixed time."""

from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from runtime import ChatRuntime, Message, RuntimeConfig
from runtime.field import SessionState
from runtime.stages import Stages
from runtime.understand.acts import understand
from runtime.understand.request import TurnRequest
from tests.support import MODEL_FREE

NOW = datetime(2025, 6, 1, 12, tzinfo=UTC)


def runtime_with(*texts, real=False, profile="baseline", **settings):
    runtime = ChatRuntime(RuntimeConfig.from_profile(profile, **({} if real else MODEL_FREE) | settings))
    if texts:
        runtime.remember([Message(text, at=NOW) if isinstance(text, str) else text for text in texts])
    return runtime


def session_state(runtime, session):
    with runtime.journal.open_view("default", session) as inputs:
        return SessionState.load(inputs.dialogue)


def open_turn(runtime, text, session):
    """A turn that holds its locks, and has not yet decided anything."""
    request = TurnRequest(text, session=session)
    return runtime.journal.open_turn(request, understand(request, runtime.journal.models))


@contextmanager
def open_stages(runtime, session=None):
    """A turn's stages, to be called one by one. Nothing is logged."""
    with runtime.journal.open_view("default", session) as inputs:
        yield Stages(replace(inputs, at=NOW))
