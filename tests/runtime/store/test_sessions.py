from datetime import timedelta

import pytest

from runtime.store.viewer import Viewer, viewing_as
from tests.support.stores import AT, said
from vault.errors import InvalidInputError


def titles(journal):
    return [(each.session, each.title) for each in journal.sessions("default").items]


def test_sessions_of_turns_and_of_memories_are_listed_by_when_they_last_spoke(store):
    runtime = store.runtime()
    runtime.remember(said("Hello.", "Hi.", session="imported", at=AT, metadata={"conversation": "Bees"}))
    runtime.remember(said("In no session."))
    told = runtime.chat("I keep bees.", session="a")
    runtime.chat("Who is on call?", session="b")
    runtime.chat("What do I keep?", session="a")
    assert titles(runtime.journal) == [("a", "I keep bees."), ("b", "Who is on call?"), ("imported", "Bees")]
    runtime.journal.forget("default", told.memory_id)
    runtime.journal.forget_session("default", "b")
    runtime.chat("What then?", session="imported")
    assert titles(runtime.journal) == [("imported", "Bees"), ("a", "What do I keep?")]


def test_pages_give_each_session_once_though_many_share_a_time(store):
    runtime = store.runtime()
    for number, micros in enumerate([1, 0, 0, 0, 0, 0, -1]):
        runtime.remember(said("Hello.", session=f"s{number}", at=AT + timedelta(microseconds=micros)))
    names, cursor = [], ""
    while cursor is not None:
        page = runtime.journal.sessions("default", limit=2, cursor=cursor)
        names, cursor = names + [each.session for each in page.items], page.next_cursor
        runtime.chat("Who is on call?")
    assert names == [f"s{number}" for number in range(7)]
    with pytest.raises(InvalidInputError, match="cursor"):
        runtime.journal.sessions("default", cursor="3")


def test_a_key_that_sees_only_its_own_turns_learns_nothing_of_the_others(store):
    runtime = store.runtime()
    for name in ("private", "shared"):
        runtime.chat("How do I report Quillon?", session=name)
    with viewing_as(Viewer(key_id="key_1", all_turns=False)):
        runtime.chat("Who is on call?", session="shared")
        assert titles(runtime.journal) == [("shared", "Who is on call?")]
