import pytest

from tests.support.stores import said, texts
from vault.errors import InvalidInputError, NotFoundError


def pages(fetch, **options):
    page = fetch("default", **options)
    yield page.items
    while page.next_cursor:
        page = fetch("default", cursor=page.next_cursor, **options)
        yield page.items


def test_memories_come_in_pages_in_either_order_without_facts(store):
    journal = store.runtime().journal
    journal.remember("default", said("0", "1", "2"))
    journal.put_fact("default", "wifi", "hunter2")
    journal.remember("default", said("3", "4", "5"))

    def read(**options):
        return ["".join(memory.text for memory in items) for items in pages(journal.memories, **options)]

    assert read(limit=2) == ["01", "23", "45"]
    assert read(limit=4, newest_first=True) == ["5432", "10"]
    with pytest.raises(InvalidInputError, match="cursor"):
        journal.memories("default", cursor="1; DROP TABLE memories")


def test_search_wants_every_word_and_ignores_case_and_accents(store):
    journal = store.runtime().journal
    journal.remember("default", said("Café Noir shuts at 5%", "The cafe is loud"))
    journal.remember("default", said("Noir films bore me", session="films"))
    assert texts(journal, search="noir CAFE") == ["Café Noir shuts at 5%"] == texts(journal, search="%")
    assert texts(journal, search="noir", session="films") == ["Noir films bore me"]


def test_turns_are_listed_newest_first_and_only_in_their_space(store):
    runtime = store.runtime()
    turns = [runtime.chat(f"Crate {number} holds pears.", session="ab"[number % 2]) for number in range(5)]
    listed = [turn.turn_id for items in pages(runtime.journal.turns, limit=2, session="a") for turn in items]
    assert listed == [turn.turn_id for turn in turns[::-2]]
    assert runtime.journal.trace("default", listed[0])["text"] == "Crate 4 holds pears."
    with pytest.raises(NotFoundError):
        runtime.journal.trace("other", listed[0])
