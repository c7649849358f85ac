"""What each kind of evidence adds to a passage's score."""

from dataclasses import dataclass

from vault.index.picking import Mask, Scores

_DAY = 86_400


@dataclass(frozen=True)
class Weights:
    """`nearby` is how much a term counts in the passage itself, the two before it and the two after it.

    `period` is for what may be about the period asked for; what was said `within` it gains a little more.
    """

    dense: float = 4.5
    keywords: float = 3.0
    nearby: tuple[float, ...] = (1.0, 0.7, 0.5, 0.4, 0.4)
    reply: float = 0.25
    reply_from: float = 2.5
    carry_on: float = 0.15
    thread: float = 0.5
    dated: float = 0.8
    mention: float = 1.0
    subject: float = 2.5
    speaker: float = 2.7
    period: float = 3.4
    within: float = 0.4
    time: float = 1.6
    length: float = 0.8
    assistant: float = -6.0


WEIGHTS = Weights()


def said_in(at: Scores | float, period: tuple[float, float]) -> Mask | bool:
    """Whether what was said then may be about the period: people tell of things up to a week later."""
    return (at >= period[0] - _DAY) & (at < period[1] + 7 * _DAY)
