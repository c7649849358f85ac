"""`/context` on a LoCoMo conversation over HTTP, in one run beside the `/chat` turns of another checkout."""

from argparse import ArgumentParser
from pathlib import Path

from benchmarks.datasets import locomo
from benchmarks.harness import ROOT, print_table, serve
from benchmarks.speed.measure import in_rounds, print_machine, print_times, ratio, timer


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--beside", type=Path, default=ROOT, help="the checkout that takes the turns")
    parser.add_argument("--samples", type=int, default=100, help="questions; none is asked twice")
    args = parser.parse_args()
    print_machine()
    chat = locomo.read(args.path)[0]
    with serve() as ours, serve(checkout=args.beside) as other:
        for server in (ours, other):
            server.remember("chat", chat.items)
        systems = {
            "/context": timer(lambda text: ours.post("chat", "context", text=text)),
            "/chat": timer(lambda text: other.post("chat", "chat", text=text, remember=False)),
        }
        times = in_rounds(systems, [each.text for each in chat.questions][: args.samples + 1])
    print_times(f"{len(chat.items)} memories", times)
    print_table(["Ratio of medians", ""], [["/context / /chat", ratio(*times.values())]])


if __name__ == "__main__":
    main()
