"""Prefixes and pooling: read from the model, and never changed under a store's vectors."""

import json
from dataclasses import replace

import pytest

from runtime import ChatRuntime, RuntimeConfig
from runtime.models import Models, load_models
from runtime.models import checkpoint as checkpoints
from runtime.models.checkpoint import PINNED, REQUIRED, Checkpoint
from runtime.models.embedders import Recipe
from runtime.store import Journal
from runtime.store.reindex import reindex
from tests.support import MODEL_FREE, run_cli
from vault.log import open_log

TEXT = "The boat is moored at Kelby."
CLS, OLD_CLS = {"pooling_mode": "cls"}, {"pooling_mode_cls_token": True}


@pytest.fixture
def copy_of_default(tmp_path_factory):
    def copy(pooling=None):
        source, folder = Checkpoint.find(RuntimeConfig().embedder_model).folder, tmp_path_factory.mktemp("m")
        for file in REQUIRED:
            (folder / file).symlink_to(source / file)
        if pooling:
            (folder / "1_Pooling").mkdir()
            (folder / "1_Pooling/config.json").write_text(json.dumps(pooling))
        return RuntimeConfig(**MODEL_FREE | {"embedder": str(folder)})

    return copy


def vector(embedder):
    return embedder.embed_passages([TEXT])[0].tolist()


def test_the_default_keeps_its_identity_in_a_folder_of_any_name(real_models, copy_of_default):
    copied = load_models(copy_of_default()).embedder
    assert copied.identity == real_models.embedder.identity == "encoder:45bfa60070649aae:e5"
    assert vector(copied) == vector(real_models.embedder)


@pytest.mark.parametrize(
    ("name", "prompts", "prefixed"),
    [
        ("models/my_e5_tuned", None, True),
        ("models/tuned", {"query": "query: ", "document": "passage: "}, True),
        ("models/tuned", {"query": "", "document": ""}, False),
        ("models/base5", None, False),
    ],
)
def test_other_weights_take_prefixes_by_name_or_by_their_prompts(tmp_path, name, prompts, prefixed):
    (tmp_path / "model.safetensors").write_text("other weights")
    (tmp_path / "config_sentence_transformers.json").write_text(json.dumps({"prompts": prompts}))
    assert Checkpoint(name, tmp_path).takes_prefixes is prefixed


def test_both_spellings_of_cls_pooling_give_one_other_space(real_models, copy_of_default):
    new, old = (load_models(copy_of_default(pooling)).embedder for pooling in (CLS, OLD_CLS))
    assert new.identity == old.identity != real_models.embedder.identity
    assert vector(new) == vector(old) != vector(real_models.embedder)


@pytest.mark.parametrize(
    ("pooling", "made_with"),
    [(None, Recipe(False, False)), (CLS, Recipe(True, False)), (OLD_CLS, Recipe(True, True))],
)
def test_a_store_keeps_the_recipe_of_its_vectors_until_reindexed(
    tmp_path, caplog, copy_of_default, pooling, made_with
):
    config = copy_of_default(pooling)
    right = load_models(config).embedder
    earlier = right.under(made_with, right.name_of(replace(made_with, first_token=False)))
    with ChatRuntime(journal=Journal(config, open_log(tmp_path), Models(earlier))) as runtime:
        runtime.chat(TEXT)
        runtime.chat("Where is the boat moored?")

    with open_log(tmp_path) as log:
        used = Journal(config, log, load_models(config)).models.embedder
        assert (used.identity, vector(used)) == (earlier.identity, vector(earlier))
        assert ("fieldwalk reindex" in caplog.text) is (made_with != right.recipe)
        replayed = run_cli("replay", "--data", tmp_path, "--space", "default", "--json")
        assert json.loads(replayed.out)["differences"] == []

        assert reindex(log, config, right) == 1
        assert Journal(config, log, load_models(config)).models.embedder is right


def test_the_default_models_are_fetched_at_a_pinned_revision(monkeypatch, tmp_path):
    asked = set()
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(
        "huggingface_hub.hf_hub_download", lambda name, _, revision: asked.add((name, revision)) or tmp_path
    )
    config = RuntimeConfig()
    names = [config.embedder_model, config.reranker, config.reader]
    for name in [*names, "someone/else"]:
        checkpoints._download(name, ("optional.json",))
    assert asked == {(name, PINNED[name]) for name in names} | {("someone/else", None)}
