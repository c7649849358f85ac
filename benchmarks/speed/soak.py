"""Mixed traffic from many clients on loopback: errors, lost writes, memory and throughput.

The clients share the server's cores and use eight spaces, with `model_threads=1`. Half of the requests are
questions, a third are writes, and the rest recall, list or delete. At the end the server is killed, and a new
one lists what is stored. Resident memory grows with the new memories, and at first with caches of bounded
size. The models' word vectors are mapped from disk and let go every five seconds, so they do not grow with
the users' vocabulary.
"""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from time import perf_counter, sleep
from typing import Any

import httpx

from benchmarks.harness import Server, print_table, serve
from benchmarks.speed.corpus import Corpus, corpus_parser
from benchmarks.speed.measure import folder, print_machine, print_times, resident_mb

SPACES = {f"space{number}": range(number * 600, (number + 1) * 600) for number in range(8)}
MIX = {"ask": 50, "tell": 20, "write": 14, "recall": 12, "list": 3.8, "delete": 0.2}
GAUGES = {"VmRSS": "Resident memory", "RssFile": "Mapped files among it"}
_READINGS = 10


@dataclass
class Tally:
    """`kept` holds each acknowledged text that was not deleted again, and `deleted` the others."""

    statuses: Counter[int | str] = field(default_factory=Counter)
    times: dict[str, list[float]] = field(default_factory=lambda: {kind: [] for kind in MIX})
    kept: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)


class Client:
    """Sends one request at a time, each to a random space, in a session of its own."""

    def __init__(self, name: str, url: str, statements: list[str], questions: list[str]) -> None:
        self._name, self._statements, self._questions = name, statements, questions
        self._http = httpx.Client(base_url=f"{url}/v1/spaces/", timeout=120, trust_env=False)
        self._rng = random.Random(name)
        self._written: list[tuple[str, str]] = []
        self.tally = Tally()

    def run(self, until: float) -> Tally:
        with self._http:
            while (started := perf_counter()) < until:
                (kind,) = self._rng.choices(list(MIX), list(MIX.values()))
                try:
                    status = self._send(kind, self._rng.choice(list(SPACES))).status_code
                except httpx.TransportError as error:
                    status = type(error).__name__
                self.tally.statuses[status] += 1
                if status == 429:
                    sleep(1)
                else:
                    self.tally.times[kind].append((perf_counter() - started) * 1000)
        return self.tally

    def _send(self, kind: str, space: str) -> httpx.Response:
        question = self._rng.choice(self._questions)
        if kind == "ask":
            return self._post(space, "chat", text=question, session=self._name, remember=False)
        if kind == "recall":
            return self._post(space, "recall", queries=[question], k=10)
        if kind == "list":
            return self._http.get(f"{space}/memories", params={"limit": 50})
        return self._delete() if kind == "delete" and self._written else self._store(kind, space)

    def _store(self, kind: str, space: str) -> httpx.Response:
        text = (
            f"{self._rng.choice(self._statements)} This is note {self._name}-{self.tally.statuses.total()}."
        )
        if kind == "tell":
            reply = self._post(space, "chat", text=text, session=self._name)
        else:
            reply = self._post(space, "memories", items=[{"text": text}])
        # A turn that the reader takes for a bare request, or for private, says that it made no memory.
        if reply.is_success and (kind != "tell" or reply.json()["memory_id"]):
            self.tally.kept.append(text)
            self._written += [(f"{space}/memories/{id_}", text) for id_ in reply.json().get("ids", [])]
        return reply

    def _delete(self) -> httpx.Response:
        path, text = self._written.pop()
        reply = self._http.delete(path)
        if reply.is_success:
            self.tally.kept.remove(text)
            self.tally.deleted.append(text)
        return reply

    def _post(self, space: str, route: str, **body: Any) -> httpx.Response:
        return self._http.post(f"{space}/{route}", json=body)


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument(
        "--seconds", type=float, default=600, help="one client runs first, for a tenth of this"
    )
    args = parser.parse_args()
    print_machine()
    corpus = Corpus(args.path)
    with folder(None) as data:
        corpus.fill(data, SPACES)
        with serve({"model_threads": 1}, data=data) as server:
            for space in SPACES:
                server.post(space, "chat", text="Is this space loaded?", remember=False)
            alone, single, _ = drive(server, corpus, 1, args.seconds / 10)
            together, many, memory = drive(server, corpus, args.clients, args.seconds)
            server.kill()
        with serve(data=data) as server:
            stored = Counter(text for space in SPACES for text in stored_texts(server, space))
    print_times(
        f"{args.clients} clients", {k: ms for k in MIX if (ms := [t for c in together for t in c.times[k]])}
    )
    print(f"Requests a second: {single:.1f} from one client, {many:.1f} from all: {many / single:.2f} times")
    for gauge, name in GAUGES.items():
        print(f"{name}, in MB at even steps:", *(reading[gauge] for reading in memory))
    audit([*alone, *together], stored)


def drive(
    server: Server, corpus: Corpus, count: int, seconds: float
) -> tuple[list[Tally], float, list[dict[str, int]]]:
    """Each client's tally, the requests served in a second, and readings of the server's memory."""
    statements = [turn.text for turn in corpus.turns if "?" not in turn.text]
    questions = corpus.questions(1000)
    clients = [Client(f"c{count}x{n}", server.url, statements, questions) for n in range(count)]
    started, memory = perf_counter(), []
    with ThreadPoolExecutor(count) as threads:
        running = threads.map(Client.run, clients, [started + seconds] * count)
        for _ in range(_READINGS):
            sleep(seconds / _READINGS)
            memory.append({gauge: resident_mb(server, gauge) for gauge in GAUGES})
        tallies = list(running)
    served = sum(len(times) for tally in tallies for times in tally.times.values())
    return tallies, served / (perf_counter() - started), memory


def stored_texts(server: Server, space: str) -> list[str]:
    texts, params = [], {"limit": 1000}
    while params.get("cursor", True):
        page = server.client.get(f"/v1/spaces/{space}/memories", params=params).raise_for_status().json()
        texts += [item["text"] for item in page["items"]]
        params["cursor"] = page["next_cursor"]
    return texts


def audit(tallies: list[Tally], stored: Counter[str]) -> None:
    """`stored` is what a server found after the first was killed."""
    statuses = sum((tally.statuses for tally in tallies), Counter())
    kept = [text for tally in tallies for text in tally.kept]
    faults = {
        "errors other than 429": sum(
            n for status, n in statuses.items() if status not in (200, 201, 204, 429)
        ),
        "writes lost or doubled": sum(stored[text] != 1 for text in kept),
        "deletes undone": sum(stored[text] for tally in tallies for text in tally.deleted),
    }
    counts = [(f"status {status}", count) for status, count in statuses.items()]
    print_table(["Count", ""], [*counts, ("writes acknowledged", len(kept)), *faults.items()])
    if any(faults.values()):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
