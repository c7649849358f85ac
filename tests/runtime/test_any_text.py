"""Seeded word salad: no wording may break a turn, and a quote is always part of its memory."""

import random

import pytest

from tests.support.turns import NOW, runtime_with

WORDS = """
what who where when why how which is did do does and or about of my our I me he she her it they you the a
not no actually sorry many long called name sister dog job live work born yesterday last week March 2024 31
February 99999999999999999999 ago before Ilse Otto Dr. J. Zoë İ ß ǅ ² ½ 猫 什么 吗 🙂
's ' " ( ) [ ] \\1 \\g<0> % { ? ? ? . . ! , : - _ tell remind mine
""".split()  # noqa: SIM905
SPEAKERS = (None, None, "Ilse", "Otto von Zoë", "?", "猫", "a.b@example.org", "\\1")


def salad(rng):
    return rng.choice((" ", " ", " ", "", "\n")).join(rng.choices(WORDS, k=rng.randint(1, 12)))


@pytest.mark.parametrize(("real", "turns"), [(False, 450), (True, 60)])
def test_any_text(real_models, real, turns):
    rng, runtime = random.Random(1), runtime_with(real=real, profile="recommended", gate_strictness=0.01)
    answered = 0
    for number in range(turns):
        space, text = str(number // 30), salad(rng)
        reply = runtime.chat(text, space=space, session="s", speaker=rng.choice(SPEAKERS), at=NOW)
        assert bool(reply.citations) == (reply.outcome == "answered"), text
        for citation in reply.citations:
            assert citation.quote in runtime.journal.memory(space, citation.memory_id).text, text
        runtime.recall([text], space=space, session="s")
        answered += reply.outcome == "answered"
    assert answered
