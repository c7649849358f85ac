"""LoCoMo recall of the first step with one part of the score switched off at a time, in this process."""

from argparse import ArgumentParser
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

from benchmarks.datasets import locomo
from benchmarks.harness import print_table
from benchmarks.locomo import scored
from benchmarks.scoring import recall_at
from runtime import ChatRuntime, Message, RuntimeConfig
from runtime.stages import Stages
from runtime.understand.acts import as_question
from vault import weights

WITHOUT = {
    "nothing": {},
    "the vector": {"dense": 0},
    "keywords": {"keywords": 0},
    "the neighbours' terms and scores": {"nearby": (1, 0, 0, 0, 0), "reply": 0, "carry_on": 0},
    "the session's best": {"thread": 0},
    "the speaker": {"speaker": 0},
    "dates": {"period": 0, "within": 0, "time": 0, "dated": 0},
    "the length prior": {"length": 0},
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    cases = []
    with ChatRuntime(RuntimeConfig.from_profile("recommended", reranker="none", reader="none")) as runtime:
        for conversation in locomo.read(parser.parse_args().path):
            said = [
                Message(**{**item, "at": datetime.fromisoformat(item["at"])}) for item in conversation.items
            ]
            runtime.remember(said, space=conversation.name)
            with runtime.journal.open_view(conversation.name, None) as inputs:
                fields = (
                    (Stages(inputs).commit_ingest(as_question(q.text)).field, q.gold)
                    for q in scored(conversation)
                )
                cases += [(inputs.vaults[0], field, gold) for field, gold in fields]
        rows = []
        for name, zeroed in WITHOUT.items():
            with patch.object(weights, "WEIGHTS", replace(weights.WEIGHTS, **zeroed)):
                rankings = [[hit.memory.ref for hit in vault.recall(field, 10)] for vault, field, _ in cases]
            rows.append([name, *(recall_at(k, rankings, [gold for *_, gold in cases]) for k in (5, 10))])
    print_table(["without", "recall@5", "recall@10"], rows)


if __name__ == "__main__":
    main()
