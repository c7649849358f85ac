"""`/chat` and `/context` on a LoCoMo conversation over HTTP, in one run beside another checkout's `/chat`."""

from argparse import ArgumentParser
from functools import partial
from pathlib import Path

from benchmarks.datasets import locomo
from benchmarks.harness import ROOT, print_table, serve
from benchmarks.speed.measure import (
    in_rounds,
    print_machine,
    print_times,
    ratio,
    share_outside_models,
    take_turn,
    timer,
)

SPACE = "chat"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--beside", type=Path, default=ROOT, help="the other checkout")
    parser.add_argument("--samples", type=int, default=100, help="questions, spread over the conversation's")
    args = parser.parse_args()
    print_machine()
    chat = locomo.read(args.path)[0]
    count = min(args.samples + 1, len(chat.questions))
    questions = [chat.questions[n * len(chat.questions) // count].text for n in range(count)]
    # A server each, or one route would find its caches warmed by the other, for the very same question.
    with serve() as briefing, serve() as ours, serve(checkout=args.beside) as other:
        for server in (briefing, ours, other):
            server.remember(SPACE, chat.items)
        systems = {
            "/context": timer(lambda text: briefing.post(SPACE, "context", text=text)),
            "/chat": partial(take_turn, ours, SPACE),
            "the other's /chat": timer(lambda text: other.post(SPACE, "chat", text=text, remember=False)),
        }
        contexts, turns, others = in_rounds(systems, questions).values()
    whole, outside = [turn.ms for turn in turns], [turn.outside_models for turn in turns]
    times = {"/context": contexts, "/chat": whole, "of which outside the models": outside}
    print_times(f"{len(chat.items)} memories", times | {"the other's /chat": others})
    rows = [
        ["/chat / the other's /chat, medians", ratio(whole, others)],
        ["/context / the other's /chat, medians", ratio(contexts, others)],
        ["share of all /chat time outside the models", share_outside_models(turns)],
    ]
    print_table(["Ratio", ""], rows)


if __name__ == "__main__":
    main()
