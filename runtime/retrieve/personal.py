"""How much a message says of its speaker's own life.

A request ("find me a flat") shares no word with the fact that bears on it ("I can't manage stairs"), so spare
budget leans toward such facts. Two fixed sets of sentences give that direction in any embedder's space.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from runtime.models import Embedder
from runtime.models.embedders import unit
from vault.records import Memory, Vector

_PERSONAL = (
    "I can't eat gluten, it makes me ill.",
    "My knees are bad, so I avoid long walks.",
    "I don't drive and we have no car.",
    "I'm on a tight budget since I lost my job.",
    "We have two small children and a dog.",
    "I work nights, so I sleep in the daytime.",
    "My wife is vegetarian and hates spicy food.",
    "I get anxious in crowds and can't stand loud noise.",
    "I have asthma and take tablets for my blood pressure.",
    "I live alone in a small rented flat with no garden.",
    "I never drink alcohol.",
    "I love being outdoors, and I'm not much good with computers.",
)
_IMPERSONAL = (
    "What time is it in Tokyo?",
    "Set a timer for ten minutes.",
    "Tell me a joke.",
    "How do I say thank you in French?",
    "Please play the next song.",
    "Thanks, that's all for now.",
    "Try restarting it and see if the error goes away.",
    "What's the status of my order?",
    "Can you explain how interest rates work?",
    "I need to know the weather for tomorrow.",
    "Yes, that sounds right.",
    "Write a short summary of this article.",
)


@dataclass(frozen=True, eq=False)
class PersonalAxis:
    """Along `direction`, the two sets lie `gap` apart, on either side of `middle`."""

    direction: Vector
    middle: float
    gap: float

    def positions(self, memories: Sequence[Memory], vectors: Vector) -> list[float]:
        """From -0.5 for small talk, or an assistant's, to 0.5 for a personal fact. Documents are at 0."""
        along = (((vectors * self.direction).sum(axis=1) - self.middle) / self.gap).clip(-0.5, 0.5)
        return [
            position if memory.role == "user" and not memory.title else -0.5 * (memory.role == "assistant")
            for memory, position in zip(memories, along.tolist(), strict=True)
        ]


@cache
def personal_axis(embedder: Embedder) -> PersonalAxis:
    personal, impersonal = (embedder.embed_passages(texts).mean(axis=0) for texts in (_PERSONAL, _IMPERSONAL))
    direction = unit(personal - impersonal)
    high, low = (float((each * direction).sum()) for each in (personal, impersonal))
    return PersonalAxis(direction, (high + low) / 2, max(high - low, 0.01))
