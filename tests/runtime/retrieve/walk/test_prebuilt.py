from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from runtime.understand.acts import as_question
from tests.support.turns import NOW, open_stages, runtime_with
from vault.records import Episode, Memory, Passage

pytestmark = pytest.mark.contract

TOLD = ("The shed padlock code is 2290.", "My aunt breeds alpacas.")
ASKED = "What is the shed padlock code?"


def walked(stages, field, prebuilt):
    """The surface, and the recall calls that it took."""
    vault = type(stages.inputs.vaults[0])
    with patch.object(vault, "recall_batch", autospec=True, side_effect=vault.recall_batch) as recalls:
        walk = stages.generate(field, prebuilt_first_recall=prebuilt)
    return stages.reply(walk, stages.read(walk, stages.brief_reader(walk))).surface, recalls.call_count


def test_prebuilt_hits_save_a_recall_and_give_the_same_surface():
    with open_stages(runtime_with(*TOLD)) as stages:
        field = stages.commit_ingest(as_question(ASKED)).field
        surface, calls = walked(stages, field, None)
        assert "2290" in surface
        assert walked(stages, field, stages.check_gate(field).hits) == (surface, calls - 1)


def test_prebuilt_hits_of_another_field_are_ignored():
    with open_stages(runtime_with(*TOLD)) as stages:
        other = stages.check_gate(stages.probe_ingest(as_question("What does my aunt breed?"))).hits
        field = stages.commit_ingest(as_question(ASKED)).field
        assert walked(stages, field, other) == walked(stages, field, None)
        assert walked(stages, field, []) == walked(stages, field, None)
        assert walked(stages, replace(field, F=np.roll(field.F, 1)), stages.check_gate(field).hits)[1] == 1


def test_prebuilt_hits_of_an_older_vault_are_ignored():
    with open_stages(runtime_with(TOLD[1])) as stages:
        field = stages.commit_ingest(as_question(ASKED)).field
        stale = stages.check_gate(field).hits
        passage = Passage(0, len(TOLD[0]), stages.inputs.models.embedder.embed_query(TOLD[0]))
        stages.inputs.vaults[0].add([Episode(Memory("late", TOLD[0], NOW), (passage,))])
        assert "2290" in walked(stages, field, stale)[0]
