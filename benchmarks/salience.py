"""How often each salience option keeps a needle's chunk, when a third of a turn's chunks may be embedded.

It runs no model and no server. The last row takes the centroid over the session: all turns so far.
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from benchmarks.datasets.haystacks import Haystack, haystacks, read_filler
from benchmarks.harness import print_table
from runtime.config import RuntimeConfig
from runtime.ingest.chunkers import CHUNKERS, Ruler
from runtime.ingest.salience import SALIENCE, centroid_cosine, prune
from runtime.models.embedders import NoEmbedder

TURN_WORDS = (5_000,) * 5


def chunks_of(haystack: Haystack) -> list[str]:
    config, text = RuntimeConfig(), haystack.text
    ruler = Ruler(text, [start for start, _ in NoEmbedder().token_spans(text)], config.chunk_size, 0)
    return [text[start:end] for start, end in CHUNKERS[config.chunker](ruler)]


def kept(haystack: Haystack, chunks: Sequence[str], scores: Sequence[float]) -> list[bool]:
    survivors = [chunks[index] for index in prune(scores, 0.0, len(chunks) // 3)]
    return [any(needle.sentence in chunk for chunk in survivors) for needle in haystack.needles]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("filler", type=Path, help="a text file, or a LongMemEval file")
    parser.add_argument("--sessions", type=int, default=8)
    args = parser.parse_args()
    results: dict[str, list[bool]] = {}
    session: list[str] = []
    for number, haystack in enumerate(haystacks(read_filler(args.filler), args.sessions, TURN_WORDS)):
        chunks = chunks_of(haystack)
        session = (session if number % len(TURN_WORDS) else []) + chunks
        scores = {name: score(chunks) for name, score in SALIENCE.items()}
        scores["centroid-cosine, per session"] = centroid_cosine(session)[-len(chunks) :]
        for name, scored in scores.items():
            results.setdefault(name, []).extend(kept(haystack, chunks, scored))
    print_table(["salience", "needles", "kept"], [[n, len(r), sum(r) / len(r)] for n, r in results.items()])


if __name__ == "__main__":
    main()
