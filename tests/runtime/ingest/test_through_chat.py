"""Long turns and repeats as a user meets them."""

from datetime import UTC, datetime, timedelta

import pytest

from fieldwalk.values import Message
from runtime.replay import replay

START = datetime(2025, 1, 1, tzinfo=UTC)
LONG = " ".join(f"Crate c{number} holds part p{number}." for number in range(600))
NEEDLE = "The boathouse key is under the watering can."


@pytest.mark.parametrize("flag", [False, True])
def test_a_question_at_the_end_of_a_long_paste_is_answered_from_it(sqlite_store, flag):
    runtime = sqlite_store.runtime(use_ingestion_pipeline=flag)
    text = f"{LONG} {NEEDLE} {LONG} Where is the boathouse key?"
    assert [citation.quote for citation in runtime.chat(text).citations] == [NEEDLE]
    assert [memory.text for memory in runtime.journal.memories("default").items] == [text]


def test_a_culled_chunk_is_found_by_keyword(sqlite_store):
    runtime = sqlite_store.runtime(use_ingestion_pipeline=True, salience="pass-through", salience_top_k=1)
    told = runtime.chat(f"{LONG} {NEEDLE}")
    assert runtime.journal.log.memories.episode("default", told.memory_id).episode.passages[-1].vector is None
    assert runtime.chat("Where is the boathouse key?").citations[0].quote == NEEDLE


def test_drift_is_measured_against_the_session(sqlite_store):
    runtime = sqlite_store.runtime(use_ingestion_pipeline=True)

    def drift(text, session):
        runtime.chat("My bees make heather honey.", session=session)
        turn = runtime.chat(text, session=session)
        return runtime.journal.trace("default", turn.turn_id)["ingest"]["digest"]["drift_max"]

    assert drift("The bees make less honey.", "a") < drift("The night train was late.", "b")


def tell_repeats(runtime):
    runtime.remember([Message("The bus stop is by the bakery.", at=START)])
    for day in range(12):
        runtime.chat("I took the bus to work.", at=START + timedelta(days=10 * day))


@pytest.mark.parametrize(("pressure", "folded"), [(0, False), (3, True)])
def test_folded_repeats_leave_room_in_recall_also_after_a_restart(sqlite_store, pressure, folded):
    settings = {"use_ingestion_pipeline": True, "consolidation_pressure": pressure}
    tell_repeats(sqlite_store.runtime(**settings))
    (hits,) = sqlite_store.runtime(**settings).recall(["took the bus to work"], k=5, walk=False)
    assert any("bakery" in hit.text for hit in hits) == folded


def test_each_repeat_keeps_its_date_and_consolidation_replays(sqlite_store):
    runtime = sqlite_store.runtime(use_ingestion_pipeline=True)
    tell_repeats(runtime)
    assert len(runtime.journal.links("default")) >= 8
    reply = runtime.chat("What did I take to work on 21 January 2025?")
    assert reply.citations[0].at == START + timedelta(days=20)
    report = replay(runtime.journal.log, runtime.config).as_json()
    assert (report["turns"], report["changed"]) == (13, 0)
