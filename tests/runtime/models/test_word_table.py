import re
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

from runtime import RuntimeConfig
from runtime.models import word_table
from runtime.models.checkpoint import Checkpoint
from runtime.models.network import Network

SPREAD = list(range(1000, 30_000, 100))


@pytest.fixture(scope="module")
def checkpoint():
    return Checkpoint.find(RuntimeConfig().embedder_model)


def resident_file_mb():
    return int(re.findall(r"RssFile:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def test_the_table_is_the_graphs_own(checkpoint):
    plain = onnxruntime.InferenceSession(checkpoint.graph("states"))
    inputs = {"ids": np.array([SPREAD], np.int32), "types": np.zeros((1, len(SPREAD)), np.int32)}
    expected = plain.run(None, inputs)[0][0]
    assert np.corrcoef(Network(checkpoint, "states", 1).run(SPREAD).ravel(), expected.ravel())[0, 1] > 0.99


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_words_that_were_seen_do_not_stay_resident(checkpoint, monkeypatch):
    network = Network(checkpoint, "states", 1)
    monkeypatch.setattr(word_table, "KEPT_SECONDS", float("inf"))
    before = network.run(SPREAD)
    held = resident_file_mb()
    monkeypatch.setattr(word_table, "KEPT_SECONDS", 0)
    assert np.array_equal(network.run(SPREAD), before)
    assert resident_file_mb() < held - 1
