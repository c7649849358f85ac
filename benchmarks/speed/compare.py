"""Recall, writes, briefings, turns and bulk import, in one run beside mem0, Chroma and a flat FAISS scan.

Needs the `peers` extra. All systems use Fieldwalk's embedder, and take turns in five rounds. mem0 runs with
`infer=False` on its default local store, without its keyword extra.
"""

from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from benchmarks.harness import Server, print_table, serve
from benchmarks.speed.corpus import Corpus, corpus_parser
from benchmarks.speed.measure import (
    Times,
    folder,
    in_rounds,
    print_machine,
    print_times,
    ratio,
    take_turn,
    timed,
    timer,
)
from benchmarks.speed.peers import Chroma, Flat, K, Mem0
from runtime import ChatRuntime
from runtime.stages import Stages
from runtime.understand.acts import as_question

SIZES = (5_000, 50_000)
IMPORTED = 200
Figures = dict[str, Times]


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--samples", type=int, default=100, help="questions for each system")
    args = parser.parse_args()
    print(*(f"{name} {version(name)}" for name in ("mem0ai", "chromadb", "faiss-cpu")), sep=", ", end="; ")
    print_machine()
    corpus = Corpus(args.path)
    asked = corpus.questions(2 * (args.samples + 1))
    questions, briefed = asked[::2], asked[1::2]
    with folder(None) as scratch:
        corpus.fill(scratch / "data", {str(size): range(size) for size in SIZES})
        mem0, chroma, flat = filled_peers(corpus, scratch)
        with corpus.runtime(scratch / "data") as runtime:
            corpus.prepare(runtime, "5000", questions)
            recalls = time_recalls(runtime, questions, {"mem0": mem0, "Chroma": chroma, "flat scan": flat})
        with serve(data=scratch / "data") as server:
            mem0.embedder = corpus.embedder.real
            turns = time_turns(server, questions, briefed, mem0)
            mem0.embedder = corpus.embedder
            imports = time_import(server, corpus, 2 + args.samples // 25)
        with corpus.runtime(scratch / "data") as runtime:
            writes = time_writes(runtime, corpus, 4 * args.samples + 1, {"mem0": mem0, "Chroma": chroma})
    report(recalls, writes, turns, imports)


def filled_peers(corpus: Corpus, scratch: Path) -> tuple[Mem0, Chroma, Flat]:
    embedder = corpus.embedder
    peers = Mem0(embedder, scratch / "mem0"), Chroma(embedder, scratch / "chroma"), Flat(embedder)
    for batch in corpus.batches(0, 5_000):
        texts = [message.text for message in embedder.expect(batch)]
        for peer in peers:
            peer.add(texts)
    return peers


def time_recalls(
    runtime: ChatRuntime, questions: list[str], peers: dict[str, Mem0 | Chroma | Flat]
) -> Figures:
    def search_alone(text: str) -> float:
        with runtime.journal.open_view("5000", None) as inputs:
            return timed(inputs.vaults[0].recall, Stages(inputs).commit_ingest(as_question(text)).field, K)

    systems = {
        "Fieldwalk": timer(lambda text: runtime.recall([text], space="5000", k=K, walk=False)),
        "its search alone": search_alone,
    }
    return in_rounds({name: timer(peer.search) for name, peer in peers.items()} | systems, questions)


def time_writes(runtime: ChatRuntime, corpus: Corpus, count: int, peers: dict[str, Mem0 | Chroma]) -> Figures:
    messages = corpus.embedder.expect(next(corpus.batches(max(SIZES), max(SIZES) + count)))
    systems = {
        f"Fieldwalk at {size:,}": timer(lambda each, size=size: runtime.remember([each], space=str(size)))
        for size in SIZES
    }
    others = {name: timer(lambda each, peer=peer: peer.add([each.text])) for name, peer in peers.items()}
    return in_rounds(systems | others, messages)


def time_turns(server: Server, questions: list[str], briefed: list[str], mem0: Mem0) -> Figures:
    """Turns count where both sizes answered.

    `/context` gets questions of its own, so that no turn has warmed the caches for them.
    """
    searches = {
        "/context at 5,000": timer(lambda text: server.post("5000", "context", text=text)),
        "mem0's search at 5,000": timer(mem0.search),
    }
    searched = in_rounds(searches, briefed)
    systems = {space: lambda text, space=space: take_turn(server, space, text) for space in ("5000", "50000")}
    results = in_rounds(systems, questions)
    pairs = zip(*results.values(), strict=True)
    small, large = zip(*((a, b) for a, b in pairs if a.outcome == b.outcome == "answered"), strict=True)
    return {
        "answered turn at 5,000": [turn.ms for turn in small],
        "of which outside the models": [turn.outside_models for turn in small],
        "answered turn at 50,000": [turn.ms for turn in large],
        **searched,
    }


def time_import(server: Server, corpus: Corpus, batches: int) -> Figures:
    items = [asdict(turn) | {"at": turn.at.isoformat()} for turn in corpus.turns]
    systems = {
        "POST /memories": timer(lambda batch: server.remember("import", batch)),
        "bare encoder": lambda batch: timed(
            corpus.embedder.real.embed_passages, [each["text"] for each in batch]
        ),
    }
    starts = range(0, len(items) - IMPORTED + 1, IMPORTED)[:batches]
    return in_rounds(systems, [items[start : start + IMPORTED] for start in starts])


def report(recalls: Figures, writes: Figures, turns: Figures, imports: Figures) -> None:
    print_times("Recall at 5,000, models excluded", recalls)
    print_times("Durable write, embedding excluded", writes)
    print_times("Models included", turns)
    print_times(f"{IMPORTED} real messages", imports)
    turn, outside, large, context, search = turns.values()
    rows = [
        ["recall: mem0 / Fieldwalk", ratio(recalls["mem0"], recalls["Fieldwalk"])],
        ["recall: Fieldwalk / Chroma", ratio(recalls["Fieldwalk"], recalls["Chroma"])],
        ["search alone: mem0 / Fieldwalk", ratio(recalls["mem0"], recalls["its search alone"])],
        ["search alone: Fieldwalk / Chroma", ratio(recalls["its search alone"], recalls["Chroma"])],
        ["write: Chroma / Fieldwalk", ratio(writes["Chroma"], writes["Fieldwalk at 5,000"])],
        ["write: at 50,000 / at 5,000", ratio(writes["Fieldwalk at 50,000"], writes["Fieldwalk at 5,000"])],
        ["/context / mem0's search", ratio(context, search)],
        ["turn / mem0's search", ratio(turn, search)],
        ["turn outside the models / mem0's search", ratio(outside, search)],
        ["turn: at 50,000 / at 5,000", ratio(large, turn)],
        ["import's throughput / the encoder's", ratio(imports["bare encoder"], imports["POST /memories"])],
    ]
    print_table(["Ratio of medians", ""], rows)


if __name__ == "__main__":
    main()
