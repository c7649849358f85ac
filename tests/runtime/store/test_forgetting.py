import functools
import gc

import pytest

from runtime.replay import replay
from runtime.store.turn_records import ERASED
from tests.support.stores import recalled, said, texts
from tests.support.turns import open_turn
from vault.errors import ConflictError, NotFoundError, StorageError

SECRET = "My therapist is Zyxqor and she works in Brakvil."
FLAGS = dict.fromkeys(("unified_ingest", "use_ingestion_pipeline", "use_hippocampus_prefix"), True)
DELETES = {
    "memory": lambda journal, told: journal.forget("default", told.memory_id),
    "session": lambda journal, told: journal.forget_session("default", told.session),
    "space": lambda journal, _: journal.forget_space("default"),
}


@pytest.mark.parametrize("delete", DELETES)
def test_a_delete_reaches_every_copy_and_nothing_else(store, delete):
    runtime, replica = store.runtime(**FLAGS), store.runtime(**FLAGS)
    runtime.chat("The gym opens at six.", space="other")
    kept = runtime.chat("When does the gym open?", space="other")
    before = runtime.journal.trace("other", kept.turn_id)
    told = runtime.chat(SECRET, session="a", idempotency_key="told")
    for space, also_read in (("default", ()), ("reader", ["default"])):
        options = {"space": space, "session": "b", "also_read": also_read}
        assert "Zyxqor" in replica.chat("Who is my therapist?", idempotency_key="asked", **options).surface
        runtime.chat("Where does she work?", **options)
        runtime.chat("And what about the weather?", space=space, session="b")
    assert store.holds("zyxqor")
    DELETES[delete](runtime.journal, told)
    assert not any(map(store.holds, ("zyxqor", "brakvil", told.trace_hash)))
    assert recalled(runtime, "therapist") == recalled(replica, "therapist") == []
    assert replica.chat("Who is my therapist?", session="b").outcome == "refused"
    assert runtime.journal.trace("other", kept.turn_id) == before
    report = replay(store.log(), runtime.journal.base_config)
    assert report.passed and report.unverifiable
    assert "other" not in {difference.space for difference in report.differences}


@pytest.mark.parametrize(
    ("question", "outcome"),
    [("When did she buy shoes?", "refused"), ("Where is the gym and when did she buy shoes?", "answered")],
)
def test_a_name_that_a_session_carried_into_a_refusal_goes_too(sqlite_store, question, outcome):
    runtime = sqlite_store.runtime(unified_ingest=True, recall_top_k=1)
    told = runtime.chat("I met Zyxqor today.", session="s")
    runtime.remember(said("The gym is in Porto.", "Zyxqor, Zyxqor!"))
    asked = runtime.chat(question, session="s")
    assert asked.outcome == outcome and "Zyxqor" in asked.surface
    assert told.memory_id not in [citation.memory_id for citation in asked.citations]
    runtime.journal.forget("default", told.memory_id)
    assert runtime.journal.trace("default", asked.turn_id)["surface"] == ERASED


def test_a_turn_that_only_recalled_a_memory_loses_that_hit_and_nothing_else(store):
    runtime = store.runtime()
    journal = runtime.journal
    secret, _ = runtime.remember(said("The gym locker code is Zyxqor.", "The gym opens at six."))
    asked = runtime.chat("When does the gym open?", session="s")
    before, state = journal.trace("default", asked.turn_id), journal.log.turns.session("default", "s")
    assert "Zyxqor" in str(before) and "Zyxqor" not in asked.surface
    journal.forget("default", secret)
    for step in before["steps"]:
        step["hits"] = [hit for hit in step["hits"] if hit["memory_id"] != secret]
    assert journal.trace("default", asked.turn_id) == before
    assert journal.log.turns.session("default", "s") == state and not store.holds("zyxqor")


def test_later_replies_of_a_session_stay_unless_they_took_up_its_words(store):
    runtime = store.runtime(unified_ingest=True)
    ids = runtime.remember(said(SECRET, "The gym opens at six."))
    questions = [
        "Who is my therapist?",
        "When did she buy shoes?",
        "When does the gym open?",
        "Where is my kayak?",
    ]
    turns = [runtime.chat(question, session="s") for question in questions]
    assert [turn.outcome for turn in turns] == ["answered", "refused", "answered", "refused"]
    runtime.journal.forget("default", ids[0])
    surfaces = [runtime.journal.trace("default", turn.turn_id)["surface"] for turn in turns]
    assert surfaces == [ERASED, ERASED, turns[2].surface, turns[3].surface]
    assert not store.holds("zyxqor")


def test_a_word_that_a_question_was_respelled_to_goes_too(sqlite_store):
    runtime = sqlite_store.runtime()
    (secret,) = runtime.remember(said(SECRET))
    assert runtime.chat("When did Zyxqro buy shoes?", session="s").outcome == "refused"
    runtime.journal.forget("default", secret)
    assert not sqlite_store.holds("zyxqor")


def test_two_deletes_do_not_let_a_reply_in_flight_through(store):
    runtime = store.runtime(llm_url="http://127.0.0.1/v1", on_unknown="pass", recall_top_k=1)
    told = runtime.chat(SECRET, session="s")
    (other,) = runtime.remember(said("The pool is shut."), space="pool")
    runtime.chat("Is the pool shut?", session="t", also_read=["pool"])
    flying = runtime.chat(
        "Thanks!", session="s", history=[{"role": "assistant", "content": "Zyxqor, I see."}]
    )
    runtime.journal.forget("pool", other)
    runtime.journal.forget("default", told.memory_id)
    assert runtime.journal.record_reply("default", flying.turn_id, "Greet Zyxqor.") is None
    assert not store.holds("zyxqor")


def test_a_retry_after_an_erasure_brings_nothing_back(store):
    runtime = store.runtime()
    ids = runtime.remember(said(SECRET), idempotency_key="write")
    asked = runtime.chat("Who is my therapist?", session="s", idempotency_key="ask")
    runtime.journal.forget("default", ids[0])
    assert runtime.remember(said(SECRET), idempotency_key="write") == ids
    retried = runtime.chat("Who is my therapist?", session="s", idempotency_key="ask")
    assert (retried.turn_id, retried.surface, retried.citations) == (asked.turn_id, ERASED, ())
    with pytest.raises(ConflictError, match="different request"):
        runtime.remember(said("Something else."), idempotency_key="write")
    runtime.journal.forget_space("default")
    with pytest.raises(ConflictError, match="deleted"):
        runtime.chat("Who is my therapist?", session="s", idempotency_key="ask")
    assert texts(runtime.journal) == [] and not store.holds("zyxqor")


def test_a_receipt_cannot_be_checked_against_a_guess_without_its_key(sqlite_store):
    runtime = sqlite_store.runtime()
    for key in ("first-key", "second-key"):
        runtime.remember(said(SECRET), idempotency_key=key)
    assert len(set(runtime.journal.log.database.run("SELECT fingerprint FROM receipts"))) == 2
    assert not sqlite_store.holds("first-key")


def test_llm_prompts_and_replies_go_with_the_memory_they_drew_on(store):
    runtime = store.runtime(llm_url="http://127.0.0.1/v1")
    journal, history = runtime.journal, [{"role": "user", "content": SECRET}]
    told = runtime.chat(SECRET, session="a")
    runtime.remember(said("The gym opens at six."), space="gym")
    first = runtime.chat("Who is my therapist?", session="b")
    journal.record_reply("default", first.turn_id, "That is Zyxqor.")
    later = runtime.chat("When does the gym open?", session="b", also_read=["gym"], history=history)
    journal.record_reply("default", later.turn_id, "At six, before you see Zyxqor.")
    unfinished = runtime.chat("Who is my therapist?", session="c")
    journal.forget("default", told.memory_id)
    assert journal.record_reply("default", unfinished.turn_id, "Zyxqor, again.") is None
    assert texts(journal) == [] and not store.holds("zyxqor")


def test_a_turn_that_overlaps_an_erasure_starts_over(store, monkeypatch):
    runtime, replica = store.runtime(), store.runtime()
    pending = runtime.remember(said(SECRET))
    write = runtime.journal.log.write

    def erase_first(*arguments, **options):
        while pending:
            replica.journal.forget("default", pending.pop())
        return write(*arguments, **options)

    monkeypatch.setattr(runtime.journal.log, "write", erase_first)
    assert runtime.chat("Who is my therapist?", space="reader", also_read=["default"]).outcome == "refused"
    assert not store.holds("zyxqor")


def test_an_unremembered_turn_stays_until_its_session_is_deleted(store):
    runtime = store.runtime()
    turn = runtime.chat(SECRET, remember=False)
    assert texts(runtime.journal) == [] and store.holds("zyxqor")
    runtime.journal.forget_session("default", turn.session)
    assert not store.holds("zyxqor")
    with pytest.raises(NotFoundError):
        runtime.journal.trace("default", turn.turn_id)


def test_a_deleted_space_starts_again_empty_on_every_replica(store):
    runtime, replica = store.runtime(), store.runtime()
    runtime.chat(SECRET, session="s")
    assert recalled(replica, "therapist") == [SECRET]
    runtime.journal.forget_space("default")
    runtime.remember(said("My therapist is Olga."))
    assert recalled(replica, "therapist") == ["My therapist is Olga."]
    with open_turn(replica, "Who?", "s") as turn:
        assert turn.inputs.dialogue is None


def test_a_purge_that_failed_is_reported_and_finished_at_the_next_start(sqlite_store, monkeypatch):
    def fail():
        raise StorageError("the disk hiccuped")

    runtime = sqlite_store.runtime()
    (memory_id,) = runtime.remember(said(SECRET))
    monkeypatch.setattr(runtime.journal.log.database, "purge", fail)
    with pytest.raises(StorageError, match="may still be on disk"):
        runtime.journal.forget("default", memory_id)
    assert recalled(runtime, "therapist") == [] and sqlite_store.holds("zyxqor")
    sqlite_store.runtime()
    assert not sqlite_store.holds("zyxqor")


def test_no_cache_of_the_process_keeps_an_erased_word(sqlite_store):
    gc.unfreeze()  # a server that ran in this process has hidden the caches from `get_objects`

    def cached():
        caches = [each for each in gc.get_objects() if type(each) is type(functools.lru_cache(len))]
        return "quibbleth" in repr([gc.get_referents(cache) for cache in caches]).lower()

    runtime = sqlite_store.runtime(**FLAGS)
    told = runtime.chat("My therapist is Quibbleth.")
    runtime.chat("Who is my therapist?")
    assert cached()
    runtime.journal.forget("default", told.memory_id)
    assert not cached()


def test_the_work_of_a_delete_does_not_grow_with_the_rest_of_the_store(sqlite_store):
    runtime = sqlite_store.runtime()
    writer = runtime.journal.log.database._writer.raw

    def steps_to_delete():
        told, steps = runtime.chat(SECRET), []
        runtime.chat("Who is my therapist?", space="reader", also_read=["default"])
        writer.set_progress_handler(lambda: steps.append(1), 1)
        runtime.journal.forget("default", told.memory_id)
        runtime.journal.forget_session("default", told.session)
        writer.set_progress_handler(None, 1)
        return len(steps)

    few = steps_to_delete()
    for number in range(40):
        runtime.chat(f"Crate {number} holds pears.")
        runtime.chat("Which crate holds pears?", space=f"reader-{number}", also_read=["default"])
    assert steps_to_delete() < few * 1.1
