from dataclasses import replace

import numpy as np
import pytest

from runtime.understand.acts import as_question
from tests.support.turns import NOW, open_turn, runtime_with
from vault.records import Episode, Memory, Passage

pytestmark = pytest.mark.contract

TOLD = ("The shed padlock code is 2290.", "My aunt breeds alpacas.")
ASKED = "What is the shed padlock code?"


def walked(turn, field, prebuilt):
    """The surface, and the recall calls that it took."""
    before = turn.searcher.calls
    walk = turn.generate(field, prebuilt_first_recall=prebuilt)
    return turn.reply(walk, turn.read(walk)).surface, turn.searcher.calls - before


def test_prebuilt_hits_save_a_recall_and_give_the_same_surface():
    with open_turn(runtime_with(*TOLD)) as turn:
        field = turn.commit_ingest(as_question(ASKED))
        surface, calls = walked(turn, field, None)
        assert "2290" in surface
        assert walked(turn, field, turn.check_gate(field).hits) == (surface, calls - 1)


def test_prebuilt_hits_of_another_field_are_ignored():
    with open_turn(runtime_with(*TOLD)) as turn:
        other = turn.check_gate(turn.probe_ingest(as_question("What does my aunt breed?"))).hits
        field = turn.commit_ingest(as_question(ASKED))
        assert walked(turn, field, other) == walked(turn, field, None)
        assert walked(turn, field, []) == walked(turn, field, None)
        assert walked(turn, replace(field, F=np.roll(field.F, 1)), turn.check_gate(field).hits)[1] == 1


def test_prebuilt_hits_of_an_older_vault_are_ignored():
    with open_turn(runtime_with(TOLD[1])) as turn:
        field = turn.commit_ingest(as_question(ASKED))
        stale = turn.check_gate(field).hits
        passage = Passage(0, len(TOLD[0]), turn.inputs.models.embedder.embed_query(TOLD[0]))
        turn.inputs.vaults[0].add([Episode(Memory("late", TOLD[0], NOW), (passage,))])
        assert "2290" in walked(turn, field, stale)[0]
