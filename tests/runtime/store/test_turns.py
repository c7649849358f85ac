import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest

from tests.support.stores import AT, recalled, said, texts
from tests.support.turns import open_turn
from vault.errors import ConflictError, InvalidInputError, NotFoundError

TALK = [
    "My sister Ines keeps bees in Tartu.",
    "What does Ines keep?",
    "She also restores violins. Where does Ines keep bees?",
    "What does she restore?",
    "Who won the regatta?",
    "What does Ines restore?",
]


def talk(runtimes, space):
    return [
        runtime.chat(text, space=space, session="s", at=AT)
        for runtime, text in zip(runtimes, TALK, strict=True)
    ]


def test_a_session_survives_a_restart_before_every_turn(store):
    steady = store.runtime(unified_ingest=True)
    expected = talk([steady] * len(TALK), "steady")
    restarted = talk((store.runtime(unified_ingest=True) for _ in TALK), "restarted")
    assert [turn.trace_hash for turn in restarted] == [turn.trace_hash for turn in expected]
    dialogues = [
        [steady.journal.trace(space, turn.turn_id)["dialogue"] for turn in turns]
        for space, turns in (("steady", expected), ("restarted", restarted))
    ]
    assert dialogues[0] == dialogues[1] and dialogues[1][-1]["turn"] == len(TALK)


def test_a_turn_reads_its_own_statement_and_stores_it_once(store):
    runtime = store.runtime()
    turn = runtime.chat("My locker code is 7741. What is my locker code?")
    assert [citation.memory_id for citation in turn.citations] == [turn.memory_id]
    assert len(texts(runtime.journal)) == len(recalled(runtime, "locker code")) == 1


def test_a_turn_that_does_not_finish_stores_nothing(store):
    runtime = store.runtime()
    runtime.remember(said("The gym opens at six."))
    with open_turn(runtime, "My locker code is 7741. What is it?", "s") as turn:
        assert len(turn.inputs.vaults[0]) == 2
    assert recalled(runtime, "gym locker code") == ["The gym opens at six."]
    assert not store.holds("7741")


def test_sessions_run_side_by_side(store):
    runtime, together = store.runtime(), threading.Barrier(2, timeout=10)
    runtime.remember(said("The gym opens at six."))

    def hold_open(session):
        with open_turn(runtime, "When does the gym open?", session):
            return together.wait()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(hold_open, "ab")) == [0, 1]


def test_turns_of_one_session_each_see_the_one_before_on_any_replica(store):
    replicas = [store.runtime() for _ in range(3)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: replicas[n % 3].chat(f"Crate {n} holds pears.", session="s"), range(18)))
    turns = replicas[0].journal.log.turns.page("default", None, 100, "s")
    assert [(seq, turn.reads["default"]) for seq, turn in turns] == [(n + 1, n) for n in range(17, -1, -1)]


def test_an_idempotency_key_holds_across_restarts_and_per_space(store):
    first = store.runtime()
    first.chat("My locker code is 7741.")
    turn = first.chat("What is my locker code?", idempotency_key="turn")
    ids = first.remember(said("The gym opens at six."), idempotency_key="write")
    later = store.runtime()
    assert later.chat("What is my locker code?", idempotency_key="turn") == turn
    assert later.remember(said("The gym opens at six."), idempotency_key="write") == ids
    assert later.remember(said("The gym opens at six."), space="other", idempotency_key="write") != ids
    assert [(space.memories, space.turns) for space in later.journal.spaces()] == [(2, 2), (1, 0)]


def test_an_idempotency_key_with_another_body_is_an_error(store):
    runtime = store.runtime()
    runtime.remember(said("The gym opens at six."), idempotency_key="k")
    with pytest.raises(ConflictError, match="different request"):
        runtime.remember(said("The gym opens at six.", speaker="Ines"), idempotency_key="k")
    with pytest.raises(ConflictError, match="different request"):
        runtime.chat("The gym opens at six.", idempotency_key="k")
    assert len(texts(runtime.journal)) == 1


def test_racing_retries_write_once(store):
    replicas = [store.runtime() for _ in range(2)]

    def send(number):
        runtime = replicas[number % 2]
        ids = runtime.remember(said("The gym opens at six."), idempotency_key="write")
        return ids[0], runtime.chat("My locker code is 7741.", idempotency_key="turn").turn_id

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(send, range(8)))) == 1
    assert len(texts(replicas[0].journal)) == 2


def test_flips_survive_a_restart_reach_replicas_and_yield_to_a_pin(store):
    one, other, pinned = store.runtime(), store.runtime(), store.runtime(pinned={"unified_ingest"})
    one.journal.flip({"unified_ingest": True}, by="key_1")
    assert other.journal.config.unified_ingest and store.runtime().journal.config.unified_ingest
    assert other.journal.trace("default", other.chat("Who am I?").turn_id)["flags"]["unified_ingest"]
    assert not pinned.journal.config.unified_ingest
    with pytest.raises(ConflictError, match="pinned"):
        pinned.journal.flip({"use_ingestion_pipeline": True, "unified_ingest": True})
    with pytest.raises(InvalidInputError):
        one.journal.flip({"embedder": True})
    assert other.journal.flip({"unified_ingest": None}) == one.journal.base_config == one.journal.config
    assert [(flip.value, flip.by) for flip in one.journal.log.flips.history()] == [
        (True, "key_1"),
        (None, None),
    ]


def test_secret_settings_are_not_logged(store):
    store.runtime(llm_api_key="sk-hush", database_url="postgresql://u:hush@db/x").chat("Who am I?")
    assert store.holds("recall_top_k") and not store.holds("hush")


def test_an_llm_reply_is_recorded_once_and_answers_a_retry(store):
    runtime = store.runtime(llm_url="http://127.0.0.1/v1")
    runtime.chat("My locker code is 7741.")
    turn = runtime.chat("What is my locker code?", idempotency_key="k")
    assert runtime.chat("What is my locker code?", idempotency_key="k").prompt == turn.prompt is not None
    memory_id = runtime.journal.record_reply("default", turn.turn_id, "It is 7741.", details={"name": "llm"})
    assert runtime.journal.record_reply("default", turn.turn_id, "A late second reply.") is None
    assert runtime.journal.memory("default", memory_id).role == "assistant"
    assert runtime.journal.trace("default", turn.turn_id)["llm_reply"] == {
        "text": "It is 7741.",
        "name": "llm",
    }
    retried = runtime.chat("What is my locker code?", idempotency_key="k")
    assert retried == replace(turn, surface="It is 7741.", prompt=None)


def test_times_are_stored_in_utc(sqlite_store):
    runtime = sqlite_store.runtime()
    runtime.chat("The gym opens at six.", at=datetime(2024, 3, 9, 2, tzinfo=timezone(timedelta(hours=2))))
    runtime.remember(said("The pool opens at nine.", at=datetime(2024, 3, 9)))
    assert [memory.at.isoformat() for memory in runtime.journal.memories("default").items] == [
        AT.isoformat()
    ] * 2


def test_bad_names_are_the_callers_mistake(store):
    runtime = store.runtime()
    for options in ({"space": ""}, {"session": "a\0b"}, {"also_read": ["\ud800"]}, {"space": "x" * 5000}):
        with pytest.raises(InvalidInputError):
            runtime.chat("The gym opens at six.", **options)
    with pytest.raises((InvalidInputError, NotFoundError)):
        runtime.journal.memory("default", "a\0b")
    assert runtime.journal.spaces() == []
