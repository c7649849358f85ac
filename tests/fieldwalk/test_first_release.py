"""Programs written against release 0.1 keep working."""

import inspect
from operator import attrgetter

import pytest

import runtime
from runtime import ChatRuntime, FieldwalkError, Message, RuntimeConfig

TURN = "turn_id session outcome surface answer citations gate trace_hash recall_calls"
SIGNATURES = {
    "ChatRuntime": "config=None * data=None journal=None",
    "ChatRuntime.chat": "self text * space='default' session=None speaker=None at=None remember=True "
    "also_read=() idempotency_key=None history=()",
    "ChatRuntime.remember": "self messages * space='default' idempotency_key=None",
    "ChatRuntime.recall": "self queries * space='default' k=10 walk=True session=None",
    "Message": "text ref=None speaker=None role='user' session=None at=None title=None metadata=<factory>",
    "TurnResult": f"{TURN} memory_id=None reserved_position=None prompt=None timings_ms=<factory>",
    "Citation": "memory_id ref quote speaker at space",
    "GateVerdict": "fired reason score",
    "Recalled": "memory_id ref text score speaker at",
    "ReservedPosition": "text source",
    "FieldwalkError": "message * param=None code=None",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_signature_has_gained_only_optional_arguments_at_its_end(name):
    parameters = inspect.signature(attrgetter(name)(runtime)).parameters.values()
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    now, then = str(bare)[1:-1].split(", "), SIGNATURES[name].split()
    assert now[: len(then)] == then
    assert all("=" in each or each == "*" for each in now[len(then) :])


def test_the_example_of_its_python_page(tmp_path):
    with ChatRuntime(RuntimeConfig.from_profile("recommended"), data=str(tmp_path)) as memory:
        [told] = memory.remember([Message("Noor is my sister. Noor lives in Leeds.", ref="m1")], space="ada")
        first = memory.chat("Who is my sister?", space="ada")
        reply = memory.chat("Where does she live?", space="ada", session=first.session)
        assert (reply.answer, reply.citations[0].ref) == ("Leeds", "m1")
        assert memory.chat("What is my cat called?", space="ada").outcome == "refused"
        memory.journal.forget("ada", told)
        assert memory.recall(["Noor"], space="ada") == [[]]
        with pytest.raises(FieldwalkError):
            memory.journal.forget("ada", told)
