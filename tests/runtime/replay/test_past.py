import pytest

from runtime.models import load_models
from runtime.replay import replay
from runtime.replay.past import PastSpace
from tests.support.stores import new_store, said

LONG = " ".join(f"Shelf {number} of the locker room holds towels." for number in range(30))


def fill(runtime):
    for text in (f"{LONG} My locker code is 7741.", "I like tea.", "I like tea."):
        runtime.remember(said(text))


def shape(vault):
    passages = vault.holding("locker", 100)
    links = [link.kind for memory, _, _ in vault.holding("tea", 100) for link in vault.links(memory.id)]
    return [(start, end) for _, start, end in passages], links


def test_other_ingestion_settings_give_the_vault_they_would_have_built(sqlite_store, tmp_path):
    overrides = {"use_ingestion_pipeline": True, "chunk_size": 12, "consolidation_pressure": 0.1}
    fill(sqlite_store.runtime())
    with new_store(tmp_path / "other") as other:
        runtime = other.runtime(**overrides)
        fill(runtime)
        with runtime.journal.open_view("default") as inputs:
            expected = shape(inputs.vaults[0])
    config, log = inputs.config, sqlite_store.log()
    models = load_models(config)
    assert (
        all(expected) and shape(PastSpace(log, "default", config, models, list(overrides)).at(3)) == expected
    )
    assert shape(PastSpace(log, "default", config, models, []).at(3)) != expected


def test_a_past_space_goes_back_as_well_as_forward(sqlite_store):
    runtime = sqlite_store.runtime()
    fill(runtime)
    journal = runtime.journal
    past = PastSpace(journal.log, "default", journal.config, journal.models, [])
    assert [len(past.at(seq)) for seq in (2, 3, 1, 0)] == [2, 3, 1, 0]


@pytest.mark.parametrize(("stored", "tried"), [("identity", "none"), ("none", "identity")])
def test_another_embedder_can_be_tried(sqlite_store, stored, tried):
    runtime = sqlite_store.runtime(embedder=stored)
    runtime.chat("My locker code is 7741.")
    runtime.chat("My badge is green. What is my locker code?")
    summary = replay(sqlite_store.log(), runtime.journal.config, overrides={"embedder": tried}).as_json()
    assert (summary["turns"], summary["newly_refused"], summary["unverifiable"]) == (2, 0, 0)
    assert sqlite_store.log().vectors.embedder() == runtime.journal.models.embedder.identity
