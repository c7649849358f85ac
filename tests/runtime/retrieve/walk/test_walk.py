import pytest

from runtime import Message
from tests.support.turns import runtime_with

FILMS = {
    "Salt Meridian": "Salt Meridian is a 1974 drama directed by Ottoline Brack.",
    "Paper Harbour": "Paper Harbour is a 1981 comedy directed by Ferenc Vadas.",
    "Ottoline Brack": "Ottoline Brack grew up on a barge and studied in Ghent.",
    "Ferenc Vadas": "Ferenc Vadas studied in Pecs.",
    **{
        f"Director {n}": f"This film director studied where the director of a film studies, {n}."
        for n in range(6)
    },
}
ASKED = "Where did the director of Salt Meridian study?"


@pytest.mark.parametrize("titled", [True, False])
def test_the_walk_reaches_what_one_recall_misses(titled):
    runtime = runtime_with(
        *(Message(text, ref=name, title=name if titled else None) for name, text in FILMS.items())
    )
    first, walked = (
        [hit.ref for hit in runtime.recall([ASKED], k=2, walk=walk)[0]] for walk in (False, True)
    )
    assert set(walked) == {"Salt Meridian", "Ottoline Brack"}
    assert "Ottoline Brack" not in first


def test_the_trace_shows_each_step_and_why():
    runtime = runtime_with(*list(FILMS.values())[:4], unified_ingest=True)
    reply = runtime.chat(ASKED)
    first, second, *_ = runtime.journal.trace("default", reply.turn_id)["steps"]
    assert (first["reason"], second["reason"]) == ("question", "lead")
    assert (second["names"], second["uncovered"]) == (["Ottoline Brack"], ["study"])
    assert [each.quote for each in reply.citations] == [FILMS["Ottoline Brack"], FILMS["Salt Meridian"]]


def test_the_walk_stops_when_one_hop_is_enough():
    assert (
        runtime_with(*FILMS.values(), unified_ingest=True).chat("Who directed Salt Meridian?").recall_calls
        == 1
    )


def test_recall_lists_each_memory_once_and_moves_nothing():
    runtime = runtime_with(*FILMS.values(), unified_ingest=True)
    runtime.chat("Who directed Paper Harbour?", session="s")
    once, again = (runtime.recall([ASKED], k=100, session="s")[0] for _ in range(2))
    assert once == again
    assert len({hit.memory_id for hit in once}) == len(once) == len(FILMS)
    assert [hit.score for hit in once] == sorted((hit.score for hit in once), reverse=True)
