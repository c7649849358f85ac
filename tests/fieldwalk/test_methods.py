"""One suite for `Client`, `AsyncClient` and the embedded `ChatRuntime`."""

from datetime import UTC, datetime, timedelta, timezone

import pytest

from fieldwalk import FieldwalkError, Memory, Message

MARCH = datetime(2025, 3, 9, 14, 30, tzinfo=UTC)
FERRIES = [
    Message(
        "The ferry sails at noon.", "a", "Ada", session="s1", at=MARCH, metadata={"topic": "sea", "n": 1}
    ),
    Message("The ferry costs 9 euros.", "b", "Bo", session="s1", at=MARCH + timedelta(1), metadata={"n": 2}),
    Message(
        "The ferry is blue.", "c", role="assistant", at=MARCH + timedelta(2), metadata={"topic": ["sea"]}
    ),
]


def refusal(call, *args, **kwargs):
    with pytest.raises(FieldwalkError) as raised:
        list(call(*args, **kwargs) or ())
    return raised.value.code, raised.value.param


def test_a_memory_comes_back_as_it_went_in(memory, space):
    at = MARCH.astimezone(timezone(timedelta(hours=-8)))
    [id_] = memory.remember(
        [Message("Zoë 🦊", "r", "Ada", "tool", "s", at, "T", {"k": [1, None]})], space=space
    )
    expected = Memory(id_, "Zoë 🦊", MARCH, "Ada", "tool", "s", "r", "T", {"k": [1, None]}, -8 * 3600)
    assert memory.get(id_, space=space) == expected
    assert list(memory.list(space=space)) == [expected]


def test_lists_run_through_their_pages(memory, space):
    ids = memory.remember([Message(f"Note {n}.", metadata={"odd": n % 2}) for n in range(9)], space=space)

    def listed(**options):
        return [each.id for each in memory.list(space=space, page_size=2, **options)]

    odd = {"metadata": {"odd": 1}}
    assert (listed(), listed(order="newest")) == (ids, ids[::-1])
    assert (listed(filter=odd), listed(filter=odd, order="newest")) == (ids[1::2], ids[1::2][::-1])
    assert (listed(filter=odd, search="note 3"), listed(filter=odd, search="4")) == ([ids[3]], [])


@pytest.mark.parametrize(
    ("filter", "refs"),
    [
        ({}, "abc"),
        ({"metadata": {"topic": "sea"}}, "ac"),
        ({"metadata": {"n": [2, 3]}}, "b"),
        ({"metadata": {"topic": "sea", "n": 2}}, ""),
        ({"metadata": {"n": []}}, ""),
        ({"role": "assistant"}, "c"),
        ({"speaker": ["Bo", "Cy"], "session": "s1"}, "b"),
        ({"ref": "a", "role": None}, "a"),
        ({"since": MARCH + timedelta(1)}, "bc"),
        ({"since": MARCH.date() + timedelta(2)}, "c"),
        ({"since": "2025-03-09", "until": MARCH + timedelta(1)}, "a"),
    ],
)
def test_a_filter_holds_on_recall_context_and_the_list(memory, space, filter, refs):
    memory.remember(FERRIES, space=space)
    found = (
        memory.recall(["ferry"], space=space, filter=filter)[0],
        memory.context("Tell me about the ferry.", space=space, filter=filter).items,
        memory.list(space=space, filter=filter),
    )
    assert ["".join(sorted(each.ref for each in items)) for items in found] == [refs] * 3


def test_a_turn_answers_only_from_what_its_filter_selects(memory, space):
    memory.remember(FERRIES, space=space)
    question, elsewhere = "When does the ferry sail?", {"space": f"{space}2", "also_read": [space]}
    assert "noon" in memory.chat(question, space=space, filter={"speaker": "Ada"}).surface
    assert "noon" not in memory.chat(question, space=space, filter={"speaker": "Bo"}).surface
    assert "noon" in memory.chat(question, **elsewhere).surface
    assert "noon" not in memory.chat(question, **elsewhere, filter={"speaker": "Bo"}).surface


@pytest.mark.parametrize(
    ("filter", "param"),
    [
        ({"topic": "sea"}, "filter.topic"),
        ({"metadata": {"n": {"gte": 1}}}, "filter.metadata.n"),
        ({"metadata": "sea"}, "filter.metadata"),
        ({"since": "last week"}, "filter.since"),
        ({"speaker": 7}, "filter.speaker"),
        ("sea", "filter"),
    ],
)
def test_a_bad_filter_is_refused_by_name(memory, space, filter, param):
    expected = "invalid_input", param
    assert refusal(memory.recall, ["ferry"], space=space, filter=filter) == expected
    assert refusal(memory.list, space=space, filter=filter) == expected
    assert refusal(memory.chat, "I sail.", space=space, filter=filter) == expected
    assert list(memory.list(space=space)) == []


@pytest.mark.parametrize(
    "messages",
    ["Tea.", ["Tea."], Message("Tea."), [{"role": "user", "content": "Tea."}], [Message(None)],
     [Message("Tea.", at="today")], [Message("Tea.", metadata="drinks")]],
)  # fmt: skip
def test_what_is_no_list_of_messages_is_refused(memory, space, messages):
    assert refusal(memory.remember, messages, space=space)[0] == "invalid_input"
    assert list(memory.list(space=space)) == []


@pytest.mark.parametrize("replace", [False, True])
def test_messages_may_come_from_an_iterator(memory, space, replace):
    assert len(memory.remember(iter(FERRIES), space=space, replace=replace)) == 3


def test_an_argument_of_the_wrong_kind_is_refused_by_name(memory, space):
    [id_] = memory.remember(FERRIES[:1], space=space)
    assert refusal(memory.update, id_, {"text": "Tea."}, space=space) == ("invalid_input", "text")
    assert refusal(memory.update, id_, metadata="sea", space=space) == ("invalid_input", "metadata")
    assert refusal(memory.recall, "ferry", space=space) == ("invalid_input", "queries")
    for call in (memory.chat, memory.context):
        assert refusal(call, "Who sails?", space=space, also_read="port") == ("invalid_input", "also_read")
    assert refusal(memory.put_fact, "gate", 7741, space=space) == ("invalid_input", "value")
    assert refusal(lambda: memory.list(space=space, order="latest")) == ("invalid_input", "order")


def test_an_update_keeps_the_id_and_the_place(memory, space):
    ids = memory.remember(FERRIES, space=space)
    updated = memory.update(ids[0], "The ferry sails at dusk.", space=space)
    assert (updated.id, updated.at, updated.metadata) == (ids[0], MARCH, FERRIES[0].metadata)
    assert not any("noon" in hit.text for hit in memory.recall(["noon"], space=space)[0])
    assert "dusk" in memory.chat("When does the ferry sail?", space=space).surface
    assert memory.update(ids[0], metadata={}, space=space).text == updated.text
    assert [each.id for each in memory.list(space=space)] == ids
    assert [each.ref for each in memory.list(space=space, filter={"metadata": {"topic": "sea"}})] == ["c"]
    history = memory.history(ids[0], space=space)
    assert [(each.text[-5:], bool(each.metadata), bool(each.replaced_at)) for each in history] == [
        ("noon.", True, True),
        ("dusk.", True, True),
        ("dusk.", False, False),
    ]
    assert refusal(memory.update, ids[0], space=space) == ("invalid_input", "text")
    assert refusal(memory.update, ids[0], " ", space=space) == ("empty_text", "text")
    assert refusal(memory.update, "mem_0", "Text.", space=space)[0] == "not_found"


def test_a_write_replaces_by_ref_only_when_it_asks_to(memory, space):
    ids = memory.remember(FERRIES, space=space)
    newer = [Message("The ferry is red.", "c"), Message("The bus is late.", "d"), Message("Gulls.")]
    replaced = memory.remember(newer, space=space, replace=True)
    assert replaced[0] == ids[2]
    assert [each.text for each in memory.list(space=space)][2:] == [each.text for each in newer]
    memory.remember(newer[:1], space=space)
    assert refusal(memory.remember, newer, space=space, replace=True) == ("ambiguous_ref", "ref")


def test_deletes(memory, space):
    ids = memory.remember(FERRIES, space=space)
    assert memory.preview_delete(space=space, session="s1").memories == 2
    assert memory.delete(ids[0], space=space) is None
    assert refusal(memory.get, ids[0], space=space)[0] == "not_found"
    assert refusal(memory.delete, ids[0], space=space)[0] == "not_found"
    memory.delete_session("s1", space=space)
    assert [each.id for each in memory.list(space=space)] == ids[2:]
    assert space in [each.name for each in memory.spaces()]
    memory.delete_space(space)
    assert list(memory.list(space=space)) == []


@pytest.mark.parametrize("name", ["", ".", "..", None])
def test_a_missing_id_never_deletes_the_space(memory, space, name):
    memory.remember(FERRIES, space=space)
    refusal(memory.delete, name, space=space)
    assert len(list(memory.list(space=space))) == 3


def test_facts(memory, space):
    memory.put_fact("gate/code", "The gate code is 1111.", space=space)
    fact = memory.put_fact("gate/code", "The gate code is 7741.", metadata={"by": "Ada"}, space=space)
    assert (fact.key, fact.value, fact.metadata) == ("gate/code", "The gate code is 7741.", {"by": "Ada"})
    assert memory.facts(space=space) == [memory.get_fact("gate/code", space=space)] == [fact]
    assert refusal(memory.update, fact.memory_id, "Other.", space=space) == ("invalid_input", "id")
    memory.delete_fact("gate/code", space=space)
    assert memory.facts(space=space) == []


def test_turns_and_their_traces(memory, space):
    told = memory.chat("My dog is called Biscuit.", space=space)
    asked = memory.chat("dog name", space=space, session=told.session, ask=True)
    memory.chat("My cat is called Tom.", space=space, remember=False)
    assert (told.outcome, asked.memory_id) == ("noted", None)
    turns = memory.turns(space=space, session=told.session, page_size=1)
    assert [each.turn_id for each in turns] == [asked.turn_id, told.turn_id]
    assert memory.trace(asked.turn_id, space=space)["text"] == "dog name"
    assert [each.id for each in memory.list(space=space)] == [told.memory_id]


def test_a_write_repeated_under_its_key_gets_the_first_reply(memory, space):
    [id_] = memory.remember(FERRIES[:1], space=space, idempotency_key="k1")
    assert memory.remember(FERRIES[:1], space=space, idempotency_key="k1") == [id_]
    first = memory.update(id_, "First.", space=space, idempotency_key="k2")
    memory.update(id_, "Second.", space=space)
    assert memory.update(id_, "First.", space=space, idempotency_key="k2") == first
    assert memory.get(id_, space=space).text == "Second."
    assert (
        refusal(memory.update, id_, "Third.", space=space, idempotency_key="k2")[0]
        == "idempotency_key_reused"
    )
    memory.chat("Who sails?", space=space, idempotency_key="k3", filter={"ref": "a"})
    assert (
        refusal(memory.chat, "Who sails?", space=space, idempotency_key="k3")[0] == "idempotency_key_reused"
    )
