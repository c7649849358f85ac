import time
from datetime import UTC, datetime

from runtime.replay import replay
from tests.support import wait_until
from tests.support.stores import AT, said, texts
from vault.log.retention import expire_prompts, expire_turns

LLM = {"llm_url": "http://127.0.0.1/v1"}
MOMENT = 0.2 / 86_400


def now():
    """A time between what has been logged and what will be."""
    time.sleep(0.002)
    moment = datetime.now(UTC)
    time.sleep(0.002)
    return moment


def test_old_turns_go_and_memories_and_newer_turns_stay(store):
    runtime = store.runtime(unified_ingest=True)
    journal = runtime.journal
    runtime.chat("My sister Ines keeps bees.", session="s")
    runtime.chat("What does Ines keep?", session="s")
    runtime.chat("Who is Quillon?", session="t")
    between = now()
    newer = runtime.chat("Where does she work?", session="s", at=AT)
    assert sum(expire_turns(journal.log, between)) == 3
    assert [turn.turn_id for turn in journal.turns("default").items] == [newer.turn_id]
    assert texts(journal) == ["My sister Ines keeps bees."] and not store.holds("quillon")
    report = replay(journal.log, runtime.config)
    assert report.passed and report.turns == report.unverifiable == 1
    list(expire_turns(journal.log, now()))
    assert journal.log.database.run("SELECT 1 FROM mentions UNION SELECT 1 FROM sessions") == []


def test_a_remembered_reply_still_goes_with_its_source_after_its_turn_has_expired(store):
    runtime = store.runtime(**LLM)
    journal = runtime.journal
    (secret,) = runtime.remember(said("My therapist is Zyxqor."))
    for _ in range(2):
        journal.record_reply("default", runtime.chat("Who is my therapist?", session="s").turn_id, "Zyxqor.")
    list(expire_turns(journal.log, now()))
    assert len(texts(journal)) == 3
    journal.forget("default", secret)
    assert not store.holds("zyxqor")


def test_old_prompts_go_and_their_turns_stay(store):
    runtime = store.runtime(**LLM)
    log = runtime.journal.log
    runtime.remember(said("The gym opens at six."))
    older = runtime.chat("When does the gym open?", history=[{"role": "system", "content": "Quillon"}])
    between = now()
    newer = runtime.chat("When does the gym open?")
    assert sum(expire_prompts(log, between)) == 1 and not store.holds("quillon")
    assert log.turns.get("default", older.turn_id) and log.turns.prompt("default", newer.turn_id)
    assert replay(log, runtime.config).passed


def test_each_setting_works_unasked_and_is_off_by_default(sqlite_store):
    runtime = sqlite_store.runtime(**LLM)
    turns = runtime.journal.log.turns
    runtime.remember(said("The gym opens at six."))
    asked = runtime.chat("When does the gym open?").turn_id
    time.sleep(0.3)
    assert turns.prompt("default", asked)
    sqlite_store.runtime(prompt_retention_days=MOMENT, turn_retention_days=1)
    wait_until(lambda: not turns.prompt("default", asked))
    assert turns.get("default", asked)
    sqlite_store.runtime(turn_retention_days=MOMENT)
    wait_until(lambda: not turns.get("default", asked))
