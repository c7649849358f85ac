"""A support bot: import a folder of docs, ask model-labelled questions, and see what the replies show.

Each line of the questions file is `{"question": ..., "ask": bool, "shows": [...]}`. A useful reply holds
every string of `shows`, but for case, white space and inline markup. With none, the docs have no answer.
With `--data`, a second run finds the docs imported and only asks.
"""

import json
import re
import subprocess
import sys
import uuid
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import ROOT, Server, add_server_options, print_table, serve_from

SPACE = "docs"
_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class Question:
    question: str
    ask: bool
    shows: Sequence[str]

    def missing(self, text: str) -> list[str]:
        return [wanted for wanted in self.shows if _plain(wanted) not in _plain(text)]


@dataclass(frozen=True)
class Result:
    question: Question
    surface: str
    answer: str | None
    outcome: str
    briefing: str

    @property
    def is_met(self) -> bool:
        if not self.question.shows:
            return not self.answer
        # A refusal may repeat the question, and with it what was asked for.
        return self.outcome != "refused" and not self.question.missing(self.surface)


def import_folder(server: Server, folder: Path) -> None:
    options = ["--space", SPACE, "--url", server.url, "--as", SPACE, "--sync"]
    command = [sys.executable, "-m", "api", "import", str(folder.resolve()), *options]
    subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)


def ask(server: Server, question: Question, max_tokens: int) -> Result:
    """In a session of its own, so that no question leans on the one before."""
    text, session = question.question, uuid.uuid4().hex
    reply = server.post(SPACE, "chat", text=text, ask=question.ask, remember=False, session=session)
    briefing = server.post(SPACE, "context", text=text, max_tokens=max_tokens)["text"]
    return Result(question, reply["surface"], reply["answer"], reply["outcome"], briefing)


def report(results: Sequence[Result], max_tokens: int) -> None:
    known = [each for each in results if each.question.shows]
    unknown = [each for each in results if not each.question.shows]
    rows = {
        "Answerable: the reply shows it": [each.is_met for each in known],
        "Unanswerable: no short answer": [each.is_met for each in unknown],
        "Unanswerable: refused": [each.outcome == "refused" for each in unknown],
        f"Answerable: {max_tokens} tokens of /context hold it": [
            not each.question.missing(each.briefing) for each in known
        ],
    }
    figures = [[name, sum(met), len(met), sum(met) / len(met)] for name, met in rows.items() if met]
    print_table(["", "met", "of", "share"], figures)


def list_misses(results: Sequence[Result], of: str) -> None:
    for result in results:
        text = result.surface if of == "chat" else result.briefing
        missing = result.question.missing(text)
        if not result.is_met if of == "chat" else missing:
            print(f"## {result.question.question}\nWanted: {missing or 'no short answer'}\n{text}\n")


def main() -> None:
    args = _arguments()
    lines = filter(str.strip, args.questions.read_text(encoding="utf-8").split("\n"))
    questions = [Question(**json.loads(line)) for line in lines]
    with serve_from(args) as server:
        import_folder(server, args.folder)
        results = [ask(server, question, args.max_tokens) for question in questions]
    if args.misses:
        list_misses(results, args.misses)
    report(results, args.max_tokens)


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[`*]", "", text).translate(_QUOTES).casefold().split())


def _arguments() -> Namespace:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--max-tokens", type=int, default=500, help="the budget of /context")
    parser.add_argument(
        "--misses", nargs="?", const="chat", choices=["chat", "context"], help="print what was missed"
    )
    add_server_options(parser)
    return parser.parse_args()


if __name__ == "__main__":
    main()
