"""Both paths of `unified_ingest`: the same replies where the gate passes, and a real difference
where it fires."""

import pytest

from runtime.field import Dialogue
from tests.support.turns import NOW, runtime_with, session_state

pytestmark = pytest.mark.contract

TOLD = (
    "My cousin is Halima. Halima lives in Graz.",
    "My plumber is Osei. Osei lives in Luton.",
    "Halima restores violins.",
    "Osei charges 60 pounds an hour.",
    "The studio alarm code is 4471.",
    "I planted garlic last weekend.",
    "Vesna captains the Otters rowing crew.",
    "Vesna was born in Split.",
    "My ferry leaves at 7:40 on Friday.",
    "I play the accordion.",
    "I also play the mandolin.",
)
CONVERSATIONS = (
    ("Who is my cousin?", "Where does Halima live?", "What does Halima restore?"),
    ("Who is my plumber?", "How much does Osei charge?", "What is the studio alarm code?"),
    ("When did I plant garlic?", "What time does my ferry leave?"),
    ("Where was the captain of the Otters born?", "Which instruments do I play?"),
    ("My tutor is Ansel.", "Ansel teaches Greek.", "What does Ansel teach?", "Who is my tutor?"),
    ("I bought a lathe. What did I buy?", "whats the alarm code"),
    ("Who is my cousin and what is the alarm code?", "Who captains the Otters?"),
    ("What does Halima restore?", "What does she restore?"),
)
DRIVES = ((), ({"text": "music and instruments", "weight": 2}, {"text": "household bills"}))


@pytest.mark.parametrize("pipeline", [False, True])
def test_unified_ingest_null_lift(real_models, pipeline):
    compared = follow_ups = with_drives = 0
    for drives in (*DRIVES, ({"text": "travel by sea", "weight": 5},)):
        settings = {"real": True, "drives": drives, "use_ingestion_pipeline": pipeline}
        off, on = (runtime_with(*TOLD, unified_ingest=flag, **settings) for flag in (False, True))
        for number, conversation in enumerate(CONVERSATIONS):
            for place, text in enumerate(conversation):
                before, after = (each.chat(text, session=str(number), at=NOW) for each in (off, on))
                if before.gate.fired or after.gate.fired:
                    break
                assert (after.surface, after.trace_hash) == (before.surface, before.trace_hash), text
                if after.outcome == "answered":
                    assert after.recall_calls == before.recall_calls - 1
                    compared += 1
                    follow_ups += place > 0
                    with_drives += bool(drives)
    assert compared >= 50
    assert follow_ups >= 20
    assert with_drives >= 30


def test_a_follow_up_is_refused_with_the_flag_off_and_answered_with_it_on(real_models):
    replies = {}
    for flag in (False, True):
        runtime = runtime_with(*TOLD, real=True, unified_ingest=flag)
        runtime.chat("Who is my cousin?", session="s")
        replies[flag] = runtime.chat("Where does she live?", session="s")
    assert (replies[False].outcome, replies[False].gate.fired) == ("refused", True)
    assert replies[True].answer == "Graz"


@pytest.mark.parametrize("flag", [False, True])
def test_a_refused_turn_moves_the_session_only_with_the_flag_on(flag):
    runtime = runtime_with(*TOLD, unified_ingest=flag)
    runtime.chat("Who is my cousin?", session="s")
    before = session_state(runtime, "s")
    refusal = runtime.chat("How deep is the Baltic?", session="s")
    after = session_state(runtime, "s")
    assert (refusal.outcome, refusal.gate.fired, refusal.citations) == ("refused", True, ())
    assert after.turn == before.turn + flag
    assert (after.F.tolist() != before.F.tolist()) == flag
    assert (after.blade is not None) == flag


@pytest.mark.parametrize("flag", [False, True])
def test_a_walk_without_support_refuses_and_stays_committed(real_models, flag):
    runtime = runtime_with(*TOLD, real=True, unified_ingest=flag)
    refusal = runtime.chat("Which car does the captain of the Otters drive?", session="s")
    assert (refusal.outcome, refusal.gate.fired) == ("refused", False)
    assert refusal.gate.reason is not None
    assert session_state(runtime, "s").turn == 1


@pytest.mark.parametrize("flag", [False, True])
def test_probe_is_called_only_with_the_flag_off(monkeypatch, flag):
    probed, probe = [], Dialogue.probe_ingest
    monkeypatch.setattr(Dialogue, "probe_ingest", lambda self, text: probed.append(text) or probe(self, text))
    assert runtime_with(*TOLD, unified_ingest=flag).chat("Who is my cousin?").outcome == "answered"
    assert len(probed) == (0 if flag else 1)


@pytest.mark.parametrize("flag", [False, True])
def test_a_refused_turn_keeps_what_it_told(flag):
    runtime = runtime_with(unified_ingest=flag)
    assert runtime.chat("My kiln is electric. How deep is the Baltic?").outcome == "refused"
    assert runtime.chat("Is my kiln electric?").citations[0].quote == "My kiln is electric."
