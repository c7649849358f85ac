import pytest

from tests.support.turns import runtime_with

KEPT = [
    "Draft a note to my accountant, Priya Raman, about the late invoice.",
    "What tyre pressure should I use on my Brompton?",
    "Draft deadline is 14 March.",
    "Can you save to memory that my vet is Dr Halloran?",
]


@pytest.mark.parametrize("text", KEPT)
def test_what_a_request_holds_is_stored_and_found(text):
    runtime = runtime_with()
    memory_id = runtime.chat(text).memory_id
    assert runtime.context(text.split()[-1]).items[0].memory_id == memory_id


@pytest.mark.contract
def test_what_a_request_takes_for_granted_is_evidence_but_not_for_itself():
    runtime = runtime_with()
    assert [runtime.chat(KEPT[0]).outcome for _ in range(2)] == ["refused", "refused"]
    assert "Priya Raman" in runtime.chat("Who is my accountant?").surface


@pytest.mark.contract
@pytest.mark.parametrize("asked", ["Is my code 1234?", "I need help with my shed door, is my code 1234?"])
def test_asking_twenty_times_neither_grounds_nor_crowds(asked):
    runtime = runtime_with("My code is 8841.", profile="recommended")
    for _ in range(20):
        runtime.chat(asked)
    surface = runtime.chat("What is my code?").surface
    assert "8841" in surface and "1234" not in surface


def test_ask_takes_any_text_as_a_question_and_stores_nothing():
    runtime = runtime_with("VPN setup needs the Tailscale app.")
    for text in ("vpn setup", "VPN setup. Needs an app."):
        reply = runtime.chat(text, ask=True, idempotency_key=text)
        assert (reply.outcome, reply.memory_id) == ("answered", None)
    assert len(runtime.journal.memories("default").items) == 1
