import pytest

from tests.support.turns import runtime_with


@pytest.mark.parametrize(("told", "read_as"), [("jackt", "jackt"), ("jacks", "jacket")])
def test_a_real_word_is_respelt_only_as_a_slip_of_itself(told, read_as):
    runtime = runtime_with(embedder="foreign")
    runtime.chat(f"My {told} can be found in the drawer.")
    turn = runtime.chat("Where is my jacket?")
    assert (
        runtime.journal.trace("default", turn.turn_id)["fields"]["probe"]["question"]
        == f"Where is my {read_as}?"
    )
