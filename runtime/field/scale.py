"""Each embedder has its own range of cosines.

A few fixed pairs measure it, so that scores compare across them.
"""

from functools import cache

import numpy as np

from runtime.models import Embedder
from vault.field import Scale

_PAIRS = (
    ("Where did I park the car?", "I left the car on the third floor of the station garage."),
    ("What does my sister do for work?", "My sister has been working as a midwife since the spring."),
    (
        "When is the boiler being serviced?",
        "The engineer is coming to service the boiler on Thursday morning.",
    ),
    ("Which language am I learning?", "Lately I have been learning Portuguese with an evening class."),
    ("How long does a refund take?", "Refunds reach your account within five working days."),
    (
        "Who built the old harbour bridge?",
        "The bridge over the harbour was built by a Scottish firm in 1911.",
    ),
    ("What did we cook for the party?", "For the party we cooked a huge paella and everyone loved it!"),
    ("Why did I stop running?", "I had to give up running because my knee kept hurting."),
)


@cache
def scale_of(embedder: Embedder) -> Scale:
    if not embedder.dimension:
        return Scale()
    questions = np.stack([embedder.embed_query(question) for question, _ in _PAIRS])
    answers = embedder.embed_passages([answer for _, answer in _PAIRS])
    cosines = (questions[:, None, :] * answers[None, :, :]).sum(axis=2, dtype=np.float64)
    related = np.eye(len(_PAIRS), dtype=bool)
    floor = float(cosines[~related].mean())
    return Scale(round(floor, 4), round(max(float(cosines[related].mean()) - floor, 0.02), 4))
