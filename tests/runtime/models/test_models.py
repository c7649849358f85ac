import os
import subprocess
import sys

import numpy as np
import pytest

from runtime import FieldwalkError, RuntimeConfig
from runtime.models import load_models
from runtime.models.checkpoint import Checkpoint
from runtime.models.judges import Reranker, SpanReader
from tests.support import MODEL_FREE


def embedder_named(name):
    return load_models(RuntimeConfig(**MODEL_FREE | {"embedder": name})).embedder


def test_the_embedder_matches_meaning_without_shared_words(real_models):
    embedder = real_models.embedder
    texts = ["My physician is very thorough.", "The fence needs paint."]
    near, far = embedder.embed_passages(texts) @ embedder.embed_query("Who is the doctor?")
    assert near > far + 0.03


def test_a_vector_does_not_depend_on_its_batch(real_models):
    alone = real_models.embedder.embed_passages(["Short."])[0]
    assert (
        real_models.embedder.embed_passages(["A much longer text. " * 20, "Short."])[1].tolist()
        == alone.tolist()
    )


def test_text_beyond_the_window_still_counts(real_models):
    embedder, filler = real_models.embedder, "tide " * (real_models.embedder.window + 5)
    with_end, without = embedder.embed_passages(
        [filler + "The violin was restored in Cremona. " * 10, filler]
    )
    query = embedder.embed_query("Where was the violin restored?")
    assert with_end @ query > without @ query
    assert np.linalg.norm(with_end) == pytest.approx(1, abs=1e-5)


def test_the_cross_encoder_and_a_plain_squad_model():
    config = RuntimeConfig()
    reranker, reader = (
        Reranker(Checkpoint.find(config.reranker), 1),
        SpanReader(Checkpoint.find(config.reader), 1),
    )
    question, answer, other = "How tall is the mast?", "The mast stands 14 metres tall.", "The mast is pine."
    relevant, irrelevant = reranker.score([(question, answer), (question, other)])
    found, missing = reader.read([(question, each) for each in (answer, other)])
    assert relevant > irrelevant + 3
    assert answer[found.start : found.end] in ("14 metres", "14 metres tall")
    assert found.margin > 0 > missing.margin


def test_a_model_from_a_folder_is_the_same_model(real_models):
    folder = Checkpoint.find(RuntimeConfig().embedder_model, sentence_model=True).folder
    assert embedder_named(str(folder)).identity == real_models.embedder.identity


def test_an_incomplete_folder_is_named(tmp_path):
    with pytest.raises(FieldwalkError, match=r"lacks config\.json, tokenizer\.json"):
        embedder_named(str(tmp_path))


def test_without_network_and_cache_the_error_says_what_to_do(tmp_path):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    command = [sys.executable, "-m", "api", "serve", "--port", "0", "--data", str(tmp_path / "data")]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert "--set embedder=identity" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_identity_embedder_sees_words_but_not_case_or_accents():
    plain, accented, other = embedder_named("identity").embed_passages(["zoe cafe", "Zoë CAFÉ", "rope shop"])
    assert plain.tolist() == accented.tolist()
    assert plain @ other < 0.3
