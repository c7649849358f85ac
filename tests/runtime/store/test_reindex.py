import pytest

from runtime import RuntimeConfig
from runtime.models import Models
from runtime.models.embedders import HashingEmbedder
from runtime.replay import replay
from runtime.store.reindex import reindex
from tests.support import run_cli
from tests.support.stores import recalled, said
from vault.errors import StorageError


class Mirrored(HashingEmbedder):
    """Another vector space of the same dimension."""

    identity = "mirrored"

    def __init__(self):
        self.embedded = 0

    def embed_query(self, text):
        return super().embed_query(text)[::-1].copy()

    def embed_passages(self, texts):
        self.embedded += sum("Crate " in text for text in texts)
        return HashingEmbedder().embed_passages(texts)[:, ::-1].copy()


def crates(runtime, space="default"):
    runtime.remember(said(*(f"Crate {number} holds pears." for number in range(100))), space=space)


def ranking(runtime, space="default"):
    return [(hit.text, hit.score) for hit in runtime.recall(["crate 71"], space=space)[0]]


def test_a_restart_embeds_nothing(store):
    crates(store.runtime(models=Models(Mirrored())))
    embedder = Mirrored()
    assert recalled(store.runtime(models=Models(embedder)), "crate 71")[0] == "Crate 71 holds pears."
    assert embedder.embedded == 0


def test_a_changed_embedder_is_refused_until_an_interrupted_reindex_is_finished(store):
    crates(store.runtime())
    embedder = Mirrored()
    with pytest.raises(StorageError, match="fieldwalk reindex"):
        store.runtime(models=Models(embedder))

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reindex(store.log(), RuntimeConfig(), embedder, interrupt)
    for models in (None, Models(embedder)):
        with pytest.raises(StorageError, match="interrupted"):
            store.runtime(models=models)
    assert 0 < reindex(store.log(), RuntimeConfig(), embedder) < 100 == embedder.embedded
    runtime = store.runtime(models=Models(embedder))
    crates(runtime, "fresh")
    assert ranking(runtime) == ranking(runtime, "fresh")


def test_sessions_and_replay_carry_on_after_the_command(store):
    runtime = store.runtime(embedder="none")
    runtime.chat("My locker code is 7741.", session="s")
    runtime.chat("What is my locker code?", session="s")
    ran = run_cli("reindex", *store.options, "--set", "embedder=identity")
    assert (ran.code, ran.out.split(".")[0]) == (0, "Embedded 1 memory")
    runtime = store.runtime()
    assert "7741" in runtime.chat("What is my locker code?", session="s").surface
    report = replay(store.log(), RuntimeConfig())
    assert (report.turns, report.differences) == (3, [])
