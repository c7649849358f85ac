"""Needles in one long chat turn: five lengths by five positions, asked in their own words and paraphrased.

A needle counts as found if the first citation holds its value and the whole reply stays brief. Many
paraphrases share one content word with their needle, or none. The needles are off the filler's topics; one
that is on topic would get no chunk of its own.
"""

import time
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from benchmarks.datasets.haystacks import LENGTHS, POSITIONS, Haystack, Needle, haystacks, read_filler
from benchmarks.harness import Server, add_server_options, print_table, serve_from
from vault.log import open_log

BRIEF_CHARACTERS = 600
WORDINGS = ("question", "paraphrase")


@dataclass(frozen=True)
class Search:
    """`found` has, for each wording, one entry a position."""

    words: int
    chunks: int
    embedded: int
    seconds: float
    found: dict[str, list[bool]]


def count_passages(server: Server, space: str) -> tuple[int, int]:
    """A space's chunks, and those with a vector, as they stand in the log."""
    with open_log(server.data, read_only=True) as log:
        pages = log.memories.added(space, 0, log.head(space).seq)
        passages = [passage for page in pages for logged in page for passage in logged.episode.passages]
    return len(passages), sum(passage.vector is not None for passage in passages)


def search(server: Server, haystack: Haystack, *, misses: bool = False) -> Search:
    started = time.perf_counter()
    server.post(haystack.name, "chat", text=haystack.text)
    seconds = time.perf_counter() - started

    def finds(needle: Needle, question: str) -> bool:
        reply = server.post(haystack.name, "chat", text=question, remember=False)
        quoted = any(needle.value in citation["quote"] for citation in reply["citations"][:1])
        found = quoted and len(reply["surface"]) <= BRIEF_CHARACTERS
        if misses and not found:
            print(f"{haystack.name}: {question}\n    {reply['gate']} {reply['surface'][:300]!r}")
        return found

    found = {way: [finds(needle, getattr(needle, way)) for needle in haystack.needles] for way in WORDINGS}
    return Search(haystack.words, *count_passages(server, haystack.name), seconds, found)


def share_found(searches: Iterable[Search], wording: str) -> float:
    return float(mean(found for search in searches for found in search.found[wording]))


def plot(by_length: dict[int, Sequence[Search]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.4), layout="constrained")
    titles = ("Asked in the needle's words", "Paraphrased")
    for axes, wording, title in zip(figure.subplots(1, 2, sharey=True), WORDINGS, titles, strict=True):
        cells = [list(zip(*(s.found[wording] for s in row), strict=True)) for row in by_length.values()]
        axes.imshow(
            [[mean(cell) for cell in row] for row in cells], vmin=-0.3, vmax=1.4, cmap="Blues", aspect="auto"
        )
        for y, row in enumerate(cells):
            for x, cell in enumerate(row):
                colour = "white" if mean(cell) > 0.7 else "black"
                axes.text(x, y, f"{sum(cell)}/{len(cell)}", ha="center", va="center", color=colour)
        axes.set_xticks(range(len(POSITIONS)), [f"{position:.0%}" for position in POSITIONS])
        axes.set_yticks(range(len(by_length)), [f"{words:,} words" for words in by_length])
        axes.set(title=title, xlabel="position in the turn")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("filler", type=Path, help="a text file, or a LongMemEval file")
    parser.add_argument("--rounds", type=int, default=4, help="haystacks of each length")
    parser.add_argument("--lengths", type=int, nargs="+", default=LENGTHS, metavar="WORDS")
    parser.add_argument("--plot", type=Path, metavar="PNG")
    parser.add_argument("--misses", action="store_true", help="print each question that went wrong")
    add_server_options(parser)
    args = parser.parse_args()
    with serve_from(args) as server:
        stacks = haystacks(read_filler(args.filler), args.rounds, args.lengths)
        searches = [search(server, haystack, misses=args.misses) for haystack in stacks]
    by_length = {words: [s for s in searches if s.words == words] for words in args.lengths}
    print_table(
        ["words", "found", "found, paraphrased", "chunks embedded"],
        [
            [
                words,
                *(share_found(row, w) for w in WORDINGS),
                sum(s.embedded for s in row) / sum(s.chunks for s in row),
            ]
            for words, row in [*by_length.items(), ("all", searches)]
        ],
    )
    if args.plot:
        plot(dict(by_length), args.plot)


if __name__ == "__main__":
    main()
