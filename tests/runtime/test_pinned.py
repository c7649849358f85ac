"""The flag-off path, without models and at a fixed time, against checked-in replies.

After a deliberate change, rewrite them with `python -m tests.runtime.test_pinned`, and say why in the commit.
"""

import json
import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from tests.support.turns import NOW, runtime_with

pytestmark = pytest.mark.contract

GOLDEN = Path(__file__).with_name("pinned.json")
TURNS = (
    "My neighbour is Ilse. Ilse keeps goats.",
    "The cellar key hangs behind the clock.",
    "I sold my canoe yesterday.",
    "Who is my neighbour?",
    "Where is the cellar key?",
    "When did I sell my canoe?",
    "Who is my landlord?",
    "What does my neighbour keep?",
    "My desk is 12. What is the capital of Chad?",
    "Sorry, my desk is 21.",
    "Which desk is mine?",
    "Who is my neighbour and where is the cellar key?",
)


def transcript():
    runtime = runtime_with()
    replies = [runtime.chat(text, session="s", at=NOW + timedelta(minutes=n)) for n, text in enumerate(TURNS)]
    return [[text, r.outcome, r.surface, r.trace_hash] for text, r in zip(TURNS, replies, strict=True)]


def test_flag_off_is_pinned():
    assert transcript() == json.loads(GOLDEN.read_text(encoding="utf-8"))


def test_hashes_agree_across_processes():
    program = "from tests.runtime.test_pinned import *; print(json.dumps(transcript()))"
    for seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        output = subprocess.check_output(
            [sys.executable, "-c", program], env=environment, cwd=GOLDEN.parents[2]
        )
        assert json.loads(output) == transcript()


def test_the_hash_covers_input_and_evidence_but_no_id_or_setting():
    def hash_of(told="My desk is 12.", asked="Which desk is mine?", at=NOW, session="a", **settings):
        return runtime_with(told, **settings).chat(asked, session=session, at=at).trace_hash

    assert hash_of() == hash_of(session="b", gate_strictness=0.4, unified_ingest=True)
    changed = [
        hash_of(told="My desk is 13."),
        hash_of(asked="which desk is mine?"),
        hash_of(at=NOW + timedelta(1)),
    ]
    assert len({hash_of(), *changed}) == 4


if __name__ == "__main__":
    GOLDEN.write_text(json.dumps(transcript(), indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
