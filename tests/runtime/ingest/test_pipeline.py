from datetime import UTC, datetime

import pytest

from runtime.config import RuntimeConfig
from runtime.ingest import IngestionPipeline, ingest
from runtime.ingest.salience import SALIENCE, prune
from runtime.models.embedders import HashingEmbedder, NoEmbedder
from vault.records import Memory

FILLER = "The committee met again and the committee talked. "
ODD_ONE = "My tortoise hibernates behind the piano. "


class CountingEmbedder(HashingEmbedder):
    def __init__(self):
        self.calls = []

    def embed_passages(self, texts):
        self.calls.append(list(texts))
        return super().embed_passages(texts)


def memory(text, **fields):
    return Memory("m", text, datetime(2025, 1, 1, tzinfo=UTC), **fields)


def config(**settings):
    return RuntimeConfig(**{"use_ingestion_pipeline": True} | settings)


def run(text, embedder=None, role="user", **settings):
    return ingest([memory(text, role=role)], config(**settings), embedder or HashingEmbedder())[0]


def test_three_windows_with_a_marker_in_the_middle():
    text = "My locker is 614. Actually it is 641. The hall is cold."
    result = run(text, chunker="fixed-window", chunk_size=4, chunk_overlap=0, salience="correction-marker")
    assert [signal.is_correction for signal in result.signals] == [False, True, False]
    assert (result.digest.chunks, result.digest.survivors) == (3, 1)
    assert round(result.digest.correction_fraction, 2) == 0.33
    assert round(result.digest.novelty_spread, 2) == 0.47


def test_flag_off_makes_one_trace_and_no_digest():
    result = run(FILLER * 200, use_ingestion_pipeline=False)
    assert [(passage.start, passage.end) for passage in result.episode.passages] == [(0, len(FILLER) * 200)]
    assert result.digest is None


@pytest.mark.parametrize("flag", [False, True])
def test_documents_are_chunked_under_every_flag_and_never_culled(flag):
    passages = run(
        FILLER * 200, role="document", use_ingestion_pipeline=flag, salience_top_k=1
    ).episode.passages
    assert len(passages) > 1
    assert all(passage.vector is not None for passage in passages)


@pytest.mark.parametrize("salience", SALIENCE)
@pytest.mark.parametrize("text", ["ok", " ", FILLER * 18])
def test_an_ordinary_message_is_one_embedded_passage(salience, text):
    (passage,) = run(text, salience=salience).episode.passages
    assert passage.vector is not None


@pytest.mark.parametrize("salience", ["lexical-novelty", "centroid-cosine"])
@pytest.mark.parametrize("before", [0, 100, 200])
def test_the_odd_sentence_survives_wherever_it_stands_and_only_survivors_are_embedded(salience, before):
    embedder = CountingEmbedder()
    text = FILLER * before + ODD_ONE + FILLER * (200 - before)
    result = run(text, embedder, salience=salience, salience_top_k=1)
    ((embedded,),) = embedder.calls
    assert "tortoise" in embedded
    assert sum(passage.vector is None for passage in result.episode.passages) == result.digest.chunks - 1 > 5
    assert all(text[slice(*signal.span)] == signal.text for signal in result.signals)


def test_pruning_takes_the_threshold_and_the_cap_but_always_the_best():
    assert prune([0.2, 0.9, 0.5, 0.7], threshold=0.5, top_k=9) == {1, 2, 3}
    assert prune([0.2, 0.9, 0.5, 0.7], threshold=0.0, top_k=2) == {1, 3}
    assert prune([0.1, 0.2], threshold=0.5, top_k=9) == {1}


@pytest.mark.parametrize("embedder", [HashingEmbedder(), NoEmbedder()])
def test_at_most_half_of_a_very_long_turn_survives(embedder):
    digest = run(" ".join(f"Crate c{n} holds part p{n}." for n in range(10_000)), embedder).digest
    assert 1 < digest.survivors <= digest.chunks / 2


def test_a_batch_is_embedded_in_one_call_with_titles():
    embedder = CountingEmbedder()
    ingest([memory("It rains."), memory("A river.", title="Tay")], config(), embedder)
    assert embedder.calls == [["It rains.", "Tay: A river."]]


def test_without_an_embedder_chunks_have_no_vectors():
    result = run(FILLER * 200, NoEmbedder())
    assert len(result.episode.passages) > 1
    assert all(passage.vector is None for passage in result.episode.passages)


def drifts(observation):
    embedder = HashingEmbedder()
    pipeline = IngestionPipeline(
        config(chunker="sentence", salience="pass-through", observation=observation), embedder
    )
    plan = pipeline.pruned(memory("Bees make honey. " + "Trains run late. " * 3))
    return [
        signal.drift for signal in pipeline.run([plan], embedder.embed_query("Bees make honey"))[0].signals
    ]


def test_parallel_drift_is_against_one_field_and_sequential_drift_follows_the_reading():
    parallel, sequential = drifts("parallel"), drifts("sequential")
    assert parallel[0] == pytest.approx(0, abs=1e-3)
    assert parallel[1] == parallel[2] == parallel[3] > 0.8
    assert sequential[1] > sequential[2] > sequential[3]
