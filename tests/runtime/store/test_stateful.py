"""A seeded walk of tell, ask, correct, delete, flip and restart, checked against a plain list."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from runtime.config import FLAGS
from runtime.replay import replay
from tests.support.stores import texts

THINGS = ("locker code", "badge number", "bicycle colour", "dentist")
STEPS = ("tell", "tell", "ask", "ask", "ask", "correct", "delete", "flip", "restart")


class Walk:
    def __init__(self, store, seed):
        self.store, self.chance = store, random.Random(seed)
        self.runtime = store.runtime()
        self.now = datetime(2024, 3, 9, tzinfo=UTC)
        self.told = []  # (memory id, thing, value, text), oldest first
        self.flags = dict.fromkeys(FLAGS, False)
        self.turns = self.answers = 0

    def chat(self, text):
        self.turns += 1
        self.now += timedelta(hours=1)
        return self.runtime.chat(text, speaker="Ines", session=self.chance.choice("ab"), at=self.now)

    def values(self, thing):
        return [value for _, known, value, _ in self.told if known == thing]

    def state(self, things, wording):
        if things:
            thing, value = self.chance.choice(things), f"Q{self.chance.randrange(10**8):08}Z"
            text = wording.format(thing, value)
            self.told.append((self.chat(text).memory_id, thing, value, text))

    def tell(self):
        self.state([thing for thing in THINGS if not self.values(thing)], "My {} is {}.")

    def correct(self):
        self.state([thing for thing in THINGS if self.values(thing)], "Actually, my {} is {} now.")

    def ask(self):
        thing = self.chance.choice(THINGS)
        turn = self.chat(f"What is my {thing}?")
        if values := self.values(thing):
            assert turn.outcome == "answered" and values[-1] in turn.citations[0].quote
            self.answers += 1
        else:
            assert turn.outcome == "refused"

    def delete(self):
        if self.told:
            memory_id, _, value, _ = self.told.pop(self.chance.randrange(len(self.told)))
            self.runtime.journal.forget("default", memory_id)
            assert not self.store.holds(value)

    def flip(self):
        flag = self.chance.choice(FLAGS)
        self.flags[flag] = not self.flags[flag]
        self.runtime.journal.flip({flag: self.flags[flag]})

    def restart(self):
        questions = [f"What is my {thing}?" for thing in THINGS]
        before = self.runtime.recall(questions, session="a")
        self.runtime.close()
        self.runtime = self.store.runtime()
        assert self.runtime.recall(questions, session="a") == before


@pytest.mark.parametrize("seed", range(2))
def test_the_runtime_agrees_with_a_simple_model(store, seed):
    walk = Walk(store, seed)
    for _ in range(70):
        getattr(walk, walk.chance.choice(STEPS))()
        journal = walk.runtime.journal
        assert texts(journal) == [text for *_, text in walk.told]
        assert {flag: getattr(journal.config, flag) for flag in FLAGS} == walk.flags
    report = replay(store.log(), journal.base_config)
    assert walk.answers and report.passed and report.turns == walk.turns > report.unverifiable
