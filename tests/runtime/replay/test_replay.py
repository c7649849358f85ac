from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from fieldwalk.values import Message
from runtime import RuntimeConfig
from runtime.replay import replay, rerun
from runtime.store import KeyedMessage
from tests.support.stores import said
from vault.errors import InvalidInputError, NotFoundError
from vault.log.codec import pack, unpack

CONFIG = RuntimeConfig()


def converse(runtime):
    runtime.chat("My sister Ines keeps bees in Tartu.", session="s")
    runtime.chat("My locker code is 7741.", session="s")
    return runtime.chat("What is my locker code?", session="s")


def tamper(log, turn, **changes):
    with log.database.transaction() as transaction:
        ((result,),) = transaction.run("SELECT result FROM turns WHERE id = ?", turn.turn_id)
        transaction.run(
            "UPDATE turns SET result = ? WHERE id = ?", pack(unpack(result) | changes), turn.turn_id
        )


def test_each_turn_sees_the_memory_and_the_flags_of_its_time(store):
    runtime = store.runtime(recall_top_k=5)
    journal, surfaces = runtime.journal, set()

    def ask_everything():
        for question in (
            "What is my locker code?",
            "What is the wifi password?",
            "How long is parental leave?",
        ):
            surfaces.add(runtime.chat(question, session="s", also_read=["handbook"]).surface)

    ask_everything()
    for number in ("25", "30"):
        runtime.chat(f"My locker code is {number}. What is my locker code?", session="s")
        journal.put_fact("default", "wifi password", f"quokka-{number}")
        entry = KeyedMessage(number, Message(f"Parental leave is {number} weeks long.", role="document"))
        journal.import_file("handbook", [entry], source="handbook")
        ask_everything()
        journal.flip({"unified_ingest": True, "use_ingestion_pipeline": True})
    report = replay(store.log(read_only=True), CONFIG)
    assert (report.turns, report.differences, report.passed) == (11, [], True)
    assert len(surfaces) >= 7


def test_turns_that_raced_on_replicas_reproduce(store):
    replicas = [store.runtime(use_ingestion_pipeline=True, consolidation_pressure=0.1) for _ in range(2)]

    def step(number):
        runtime, (space, other) = replicas[number % 2], "ab" if number % 5 < 3 else "ba"
        text = ["My locker code is {}.", "What is my locker code?", "My locker code is {}. What is my code?"]
        runtime.chat(text[number % 3].format(number), space=space, session=str(number % 4), also_read=[other])

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(step, range(60)))
    report = replay(store.log(), CONFIG)
    assert (report.turns, report.differences) == (60, [])


def test_a_hash_that_does_not_reproduce_fails(sqlite_store):
    turn = converse(sqlite_store.runtime())
    tamper(sqlite_store.log(), turn, trace_hash="0" * 64)
    report = replay(sqlite_store.log(), CONFIG)
    assert (report.changed, report.unverifiable, report.passed) == (1, 0, False)
    assert report.differences[0].turn_id == turn.turn_id


def test_another_engine_excuses_only_the_turns_that_differ(sqlite_store, monkeypatch):
    tamper(sqlite_store.log(), converse(sqlite_store.runtime()), trace_hash="0" * 64)
    monkeypatch.setattr(rerun, "engine_version", lambda: "9.0.0+next")
    report = replay(sqlite_store.log(), CONFIG)
    assert (report.changed, report.unverifiable, report.passed) == (0, 1, True)
    assert report.differences[0].excuse == "engine"


def test_an_erasure_excuses_no_session_that_began_after_it(sqlite_store):
    runtime = sqlite_store.runtime()
    runtime.journal.forget("default", runtime.remember(said("The gym opens at six."))[0])
    tamper(sqlite_store.log(), converse(runtime), trace_hash="0" * 64)
    assert not replay(sqlite_store.log(), CONFIG).passed


def test_overrides_show_what_would_have_changed_even_after_an_unrelated_erasure(sqlite_store):
    runtime = sqlite_store.runtime()
    turn = converse(runtime)
    (unrelated,) = runtime.remember(said("The gym opens at six."))
    runtime.journal.forget("default", unrelated)
    report = replay(sqlite_store.log(), CONFIG, overrides={"llm_url": "http://127.0.0.1/v1"})
    assert [(each.turn_id, each.excuse) for each in report.differences] == [(turn.turn_id, None)]
    assert report.passed and report.changed == 1


def test_unified_ingest_saves_recalls_and_keeps_null_lift(sqlite_store):
    converse(sqlite_store.runtime())
    summary = replay(sqlite_store.log(), CONFIG, overrides={"unified_ingest": "true"}).as_json()
    assert (summary["changed"], summary["null_lift_violations"], summary["set"]) == (
        0,
        0,
        {"unified_ingest": True},
    )
    assert summary["recall_calls"]["after"] == summary["recall_calls"]["before"] - 1


@pytest.mark.parametrize("others", [{}, {"llm_url": "http://127.0.0.1/v1"}])
def test_null_lift_violations_count_only_before_a_sessions_first_refusal(sqlite_store, monkeypatch, others):
    runtime = sqlite_store.runtime()
    before_refusal = converse(runtime)
    assert runtime.chat("Who won the regatta?", session="s").outcome == "refused"
    assert runtime.chat("What is my locker code?", session="s").outcome == "answered"
    overrides = {"unified_ingest": True, **others}
    assert replay(sqlite_store.log(), CONFIG, overrides=overrides).passed
    decide = rerun.decide

    def with_a_fault(inputs):
        decision = decide(inputs)
        if inputs.config.unified_ingest and decision.result.outcome == "answered":
            return replace(decision, result=replace(decision.result, trace_hash="0" * 64))
        return decision

    monkeypatch.setattr(rerun, "decide", with_a_fault)
    report = replay(sqlite_store.log(), CONFIG, overrides=overrides)
    assert [each.turn_id for each in report.differences if each.violation] == [before_refusal.turn_id]
    assert not report.passed


def test_last_replays_whole_sessions_and_reports_progress(sqlite_store):
    runtime, steps = sqlite_store.runtime(), []
    runtime.chat("The gym opens at six.", session="earlier")
    converse(runtime)
    report = replay(sqlite_store.log(), CONFIG, last=1, progress=lambda *step: steps.append(step))
    assert (report.turns, report.differences, steps) == (3, [], [(1, 3), (2, 3), (3, 3)])


def test_a_wrong_space_or_setting_is_an_error_and_not_a_pass(sqlite_store):
    converse(sqlite_store.runtime())
    with pytest.raises(NotFoundError):
        replay(sqlite_store.log(), CONFIG, spaces=["defualt"])
    with pytest.raises(InvalidInputError, match="did you mean unified_ingest"):
        replay(sqlite_store.log(), CONFIG, overrides={"unified_ingets": True})
