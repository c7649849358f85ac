"""Labelled questions with the signals that the runtime saw for them: what the gate is fitted on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from benchmarks.datasets import everyday
from benchmarks.datasets.locomo import Conversation
from benchmarks.scoring import token_f1
from runtime import ChatRuntime, Message, RuntimeConfig

ANSWERABLE, WRONG_PERSON, NEVER_TOLD = "answerable", "wrong person", "never told"
NEVER_TOLD_OTHER = "never told, dates and lists"
EVERYDAY_ANSWERABLE, EVERYDAY_UNTOLD = "everyday, answerable", "everyday, never told"


@dataclass(frozen=True)
class Case:
    """`signals` is None where a rule refused, whatever the weights.

    Cases of one `fold` are held out together.
    """

    group: str
    fold: int
    text: str
    signals: Mapping[str, float] | None
    f1: float | None = None

    @property
    def answerable(self) -> bool:
        return self.group in (ANSWERABLE, EVERYDAY_ANSWERABLE)


def collect(conversations: Sequence[Conversation], **settings: Any) -> list[Case]:
    """With strictness 0 no score refuses, so every question reaches the last check."""
    with ChatRuntime(RuntimeConfig.from_profile("recommended", gate_strictness=0, **settings)) as runtime:
        cases = [case for fold, each in enumerate(conversations) for case in _locomo(runtime, each, fold)]
        for number, space in enumerate(everyday.read()):
            remember(runtime, f"everyday-{number}", space.items)
            for question in space.questions:
                group = EVERYDAY_ANSWERABLE if question.wanted else EVERYDAY_UNTOLD
                signals, _ = _ask(runtime, f"everyday-{number}", question.text, question.speaker)
                cases.append(Case(group, number % len(conversations), question.text, signals))
    return cases


def remember(runtime: ChatRuntime, space: str, items: Sequence[Mapping[str, Any]]) -> None:
    runtime.remember(
        [Message(**{**item, "at": datetime.fromisoformat(item["at"])}) for item in items], space=space
    )


def _locomo(runtime: ChatRuntime, conversation: Conversation, fold: int) -> Iterator[Case]:
    for each in (conversation, conversation.with_gaps((1, 2, 4))):
        remember(runtime, each.name, each.items)
        for question in (question for question in each.questions if question.category != 3):
            signals, answer = _ask(runtime, each.name, question.text)
            group = (
                (WRONG_PERSON if question.category == 5 else ANSWERABLE)
                if each is conversation
                else (NEVER_TOLD if question.category == 4 else NEVER_TOLD_OTHER)
            )
            scored = group == ANSWERABLE and question.category == 4
            yield Case(
                group, fold, question.text, signals, token_f1(answer, question.answer) if scored else None
            )


def _ask(runtime: ChatRuntime, space: str, text: str, speaker: str | None = None) -> tuple[Any, str | None]:
    result = runtime.chat(text, space=space, speaker=speaker, remember=False)
    if result.outcome != "answered":
        return None, None
    parts = runtime.journal.trace(space, result.turn_id)["support"]
    return max(parts, key=lambda part: part["score"])["signals"], result.answer
