"""`same-lm` against `foreign` embeddings on one LoCoMo conversation, and a learned map between the two.

The map is a ridge regression from the LLM's vectors to the encoder's, fitted on the next conversation with
one untuned penalty. `llama-server` mean-pools the vectors of SmolLM2-135M-Instruct, at 8 bits.
"""

import argparse
import time
from datetime import datetime
from pathlib import Path

import numpy as np

from benchmarks.datasets import locomo
from benchmarks.harness import print_table
from benchmarks.llama import llama_server
from fieldwalk.values import Message
from runtime import ChatRuntime, RuntimeConfig
from runtime.models import load_models
from vault.records import Vector

RIDGE = 0.01
DEPTHS = (5, 10)


def recall_at(rankings: list[list[str | None]], questions: list[locomo.Question]) -> list[float]:
    pairs = list(zip(rankings, questions, strict=True))
    return [
        float(np.mean([len(q.gold.intersection(refs[:k])) / len(q.gold) for refs, q in pairs]))
        for k in DEPTHS
    ]


def whole_recall(
    config: RuntimeConfig, talk: locomo.Conversation, asked: list[locomo.Question]
) -> list[float]:
    with ChatRuntime(config) as runtime:
        runtime.remember(
            [Message(**item | {"at": datetime.fromisoformat(item["at"])}) for item in talk.items]
        )
        results = runtime.recall([question.text for question in asked], k=max(DEPTHS))
    return recall_at([[hit.ref for hit in hits] for hits in results], asked)


def dense_recall(
    turns: Vector, queries: Vector, talk: locomo.Conversation, asked: list[locomo.Question]
) -> list[float]:
    scores = queries @ (turns / np.linalg.norm(turns, axis=1, keepdims=True)).T
    return recall_at(
        [[talk.items[i]["ref"] for i in np.argsort(-row)[: max(DEPTHS)]] for row in scores], asked
    )


def embed(
    config: RuntimeConfig, talk: locomo.Conversation, asked: list[locomo.Question]
) -> tuple[Vector, Vector]:
    embedder = load_models(config).embedder
    turns = embedder.embed_passages([f"{item['speaker']}: {item['text']}" for item in talk.items])
    return turns, np.array([embedder.embed_query(question.text) for question in asked])


def projected(vectors: tuple[Vector, ...], source: Vector, target: Vector) -> list[Vector]:
    """`vectors` under the linear map that best takes `source` to `target`, both centred."""
    centred = source - source.mean(0)
    weights = np.linalg.solve(
        centred.T @ centred + RIDGE * np.eye(source.shape[1]), centred.T @ (target - target.mean(0))
    )
    return [(each - source.mean(0)) @ weights for each in vectors]


def compare(
    foreign: RuntimeConfig, talk: locomo.Conversation, other: locomo.Conversation
) -> list[list[object]]:
    asked = [question for question in talk.questions if question.category <= 4 and question.gold]
    configs = {"foreign": foreign, "same-lm": foreign.replace(embedder="same-lm")}
    rows: list[list[object]] = []
    vectors, seconds = {}, {}
    for name, config in configs.items():
        rows.append([f"{name}, whole recall", *whole_recall(config, talk, asked)])
        started = time.perf_counter()
        vectors[name] = embed(config, talk, asked)
        seconds[name] = time.perf_counter() - started
        rows.append([f"{name}, vectors alone", *dense_recall(*vectors[name], talk, asked)])
    target, source = (embed(config, other, [])[0] for config in configs.values())
    turns, queries = projected(vectors["same-lm"], source, target)
    rows.append(["same-lm projected, vectors alone", *dense_recall(turns, queries, talk, asked)])
    print(f"{talk.name}: {len(talk.items)} turns, {len(asked)} questions; fitted on {len(other.items)} turns")
    print(f"same-lm took {seconds['same-lm'] / seconds['foreign']:.1f} times as long as foreign to embed")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a LoCoMo file with at least two conversations")
    parser.add_argument("--llama-server", default="llama-server", help="the program")
    args = parser.parse_args()
    talk, other, *_ = locomo.read(args.file)
    with llama_server(args.llama_server, "--embeddings", "--pooling", "mean") as url:
        config = RuntimeConfig.from_profile("recommended", llm_url=url, reader="none", model_threads=1)
        print_table(["embeddings", *(f"recall@{k}" for k in DEPTHS)], compare(config, talk, other))


if __name__ == "__main__":
    main()
