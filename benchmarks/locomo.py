"""Recall, refusals and short answers on a LoCoMo file, through the server.

Each conversation is a space, and each turn a memory with its speaker, session, date and photo caption. The
baselines use the same embedder and terms, with the speaker's name in the text. Each question gets a new
session. "Never told" asks category 4 with every third session left out, where the gold is wholly in those.
To check null lift, add `--data DIR` and run `fieldwalk replay --data DIR --set unified_ingest=false`.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from typing import Any

import numpy as np

from benchmarks.datasets import locomo
from benchmarks.datasets.locomo import Conversation, Question
from benchmarks.harness import Server, add_server_options, print_table, serve_from
from benchmarks.scoring import mean, recall_at, token_f1
from runtime import RuntimeConfig
from runtime.models import load_models
from vault.index.keywords import KeywordIndex
from vault.terms import terms

Ranking = list[str]
Reply = tuple[Question, dict[str, Any]]


def main() -> None:
    args = _arguments()
    conversations = locomo.read(args.path)[: args.conversations]
    with serve_from(args) as server:
        for conversation in conversations:
            server.remember(conversation.name, conversation.items)
        report_recall(server, conversations, args.baselines)
        if not args.recall_only:
            report_answers(server, conversations)


def report_recall(server: Server, conversations: Sequence[Conversation], baselines: bool) -> None:
    systems = {
        "Fieldwalk": lambda c: recalled(server, c.name, [q.text for q in scored(c)], 10),
        "first step alone": lambda c: recalled(server, c.name, [q.text for q in scored(c)], 10, walk=False),
    } | ({"dense only": dense_only, "BM25 only": bm25_only} if baselines else {})
    golds = [question.gold for conversation in conversations for question in scored(conversation)]
    rankings = {name: [each for c in conversations for each in rank(c)] for name, rank in systems.items()}
    rows = [
        [name, recall_at(5, found, golds), recall_at(10, found, golds)] for name, found in rankings.items()
    ]
    print_table([f"{len(golds)} questions", "recall@5", "recall@10"], rows)


def report_answers(server: Server, conversations: Sequence[Conversation]) -> None:
    told = [reply for conversation in conversations for reply in ask(server, conversation)]
    untold = []
    for gaps in map(Conversation.with_gaps, conversations):
        server.remember(gaps.name, gaps.items)
        untold += ask(server, gaps)
    groups = {
        "false refusals": [reply for question, reply in told if question.category in (1, 2, 4)],
        "wrong person refused": [reply for question, reply in told if question.category == 5],
        "never told refused": [reply for _, reply in untold],
    }
    rows = [
        [name, len(found), mean(r["outcome"] == "refused" for r in found)] for name, found in groups.items()
    ]
    f1 = [token_f1(reply["answer"], question.answer) for question, reply in told if question.category == 4]
    times = [reply["ms"] for _, reply in told]
    print_table(["figure", "questions", "value"], [*rows, ["token F1, category 4", len(f1), mean(f1)]])
    print(f"turn over HTTP: median {median(times):.0f} ms, p95 {quantiles(times, n=20)[-1]:.0f} ms")


def scored(conversation: Conversation) -> list[Question]:
    return [question for question in conversation.questions if question.category < 5 and question.gold]


def recalled(server: Server, space: str, queries: Sequence[str], k: int, **options: Any) -> list[Ranking]:
    batches = (queries[start : start + 50] for start in range(0, len(queries), 50))
    results = (server.post(space, "recall", queries=batch, k=k, **options)["results"] for batch in batches)
    return [[hit["ref"] for hit in hits] for batch in results for hits in batch]


def ask(server: Server, conversation: Conversation) -> list[Reply]:
    replies = []
    for question in (each for each in conversation.questions if each.category != 3):
        started = perf_counter()
        reply = server.post(conversation.name, "chat", text=question.text, remember=False)
        replies.append((question, reply | {"ms": (perf_counter() - started) * 1000}))
    return replies


def dense_only(conversation: Conversation) -> list[Ranking]:
    embedder = load_models(RuntimeConfig(reranker="none", reader="none")).embedder
    vectors = embedder.embed_passages(_lines(conversation))
    return [_top(conversation, vectors @ embedder.embed_query(q.text)) for q in scored(conversation)]


def bm25_only(conversation: Conversation) -> list[Ranking]:
    index, indexed = KeywordIndex(), list(map(terms, _lines(conversation)))
    lengths = np.array([len(each) for each in indexed], np.int32)
    for row, each in enumerate(indexed):
        index.add(row, each, len(each))
    rankings = []
    for question in scored(conversation):
        scores = np.zeros(len(indexed))
        for term in filter(index.frequency, set(terms(question.text))):
            rows, strengths = index.matches([term], lengths)
            scores[rows] += index.rarity(len(rows)) * strengths
        rankings.append(_top(conversation, scores))
    return rankings


def _lines(conversation: Conversation) -> list[str]:
    """The baselines have no speaker field, so they get the name in the text."""
    return [f"{item['speaker']}: {item['text']}" for item in conversation.items]


def _top(conversation: Conversation, scores: np.ndarray) -> Ranking:
    return [conversation.items[row]["ref"] for row in np.argsort(-scores)[:10]]


def _arguments() -> Namespace:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--conversations", type=int, help="only the first N")
    parser.add_argument("--recall-only", action="store_true")
    parser.add_argument("--no-baselines", dest="baselines", action="store_false", help="skip dense and BM25")
    add_server_options(parser)
    return parser.parse_args()


if __name__ == "__main__":
    main()
