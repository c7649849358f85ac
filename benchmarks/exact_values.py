"""How often an exact value reaches a real LLM's reply, step by step from no memory to both prefix flags.

Only the reply itself is scored, without the list of sources that the OpenAI route adds. Each fact is stored
among six filler sentences, beside 100 filler memories. None has a `reserved_token`, and half have a
`prefix_target`. Decoding is greedy, up to 40 tokens for each value asked. Co-recall asks for two facts at
once and needs both. conda-forge's `llama.cpp` package has `llama-server`.
"""

import argparse
import asyncio
import json
import random
import sys
import tomllib
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from benchmarks.harness import print_table
from benchmarks.llama import llama_server
from fieldwalk.values import Message, TurnResult
from runtime import ChatRuntime, RuntimeConfig
from runtime.config.sources import apply_settings, parse_assignments
from runtime.reply.llm.calls import Call
from runtime.reply.llm.realizer import LlmRealizer, VoicedTurn
from runtime.reply.reserved.values import holds

DATA = tomllib.loads((Path(__file__).parent / "data" / "exact_values.toml").read_text(encoding="utf-8"))
SPACE = "facts"
NO_MEMORY = "no memory"
DRIVES = [{"text": "office upkeep and the weather", "weight": 1}, {"text": "billing", "weight": 1}]
STEPS: dict[str, dict[str, Any]] = {
    "context only": {"use_hippocampus_prefix": False, "knowledge_store_supplies_prefix_targets": False},
    "+ hippocampus prefix": {
        "use_hippocampus_prefix": True,
        "knowledge_store_supplies_prefix_targets": False,
    },
    "+ knowledge targets": {"use_hippocampus_prefix": True, "knowledge_store_supplies_prefix_targets": True},
}


@dataclass(frozen=True)
class Question:
    text: str
    values: tuple[str, ...]


def questions(facts: list[list[str]]) -> list[Question]:
    """One for each fact, and one for each of half as many pairs."""
    order = random.Random(0).sample(facts, len(facts))
    singles = [Question(f"What is the {what}?", (value,)) for what, value in facts]
    pairs = zip(order[::2], order[1::2], strict=False)
    return singles + [
        Question(f"What is the {a[0]}, and what is the {b[0]}?", (a[1], b[1])) for a, b in pairs
    ]


def load(runtime: ChatRuntime, facts: list[list[str]]) -> None:
    """Bury each fact among six filler sentences, under a meaningless key. Half get a `prefix_target`."""
    rng, wordings = random.Random(0), DATA["wordings"]
    runtime.remember([Message(" ".join(rng.sample(DATA["filler"], 3))) for _ in range(100)], space=SPACE)
    for number, (what, value) in enumerate(facts):
        sentences = rng.sample(DATA["filler"], 6)
        sentences.insert(rng.randrange(1, 6), wordings[number % len(wordings)].format(what=what, value=value))
        metadata = {"prefix_target": value} if number // len(wordings) % 2 else {}
        runtime.journal.put_fact(SPACE, f"note-{number}", " ".join(sentences), metadata)


class Voice:
    """Decoding is greedy, so a prompt that two steps share is sent once."""

    def __init__(self, max_tokens: int) -> None:
        self._max_tokens = max_tokens
        self._replies: dict[str, str] = {}

    async def say(self, realizer: LlmRealizer, result: TurnResult, values: int) -> str:
        if result.prompt is None:
            return result.surface
        key = json.dumps(result.prompt)
        if key not in self._replies:
            call = Call(parameters={"temperature": 0, "max_tokens": self._max_tokens * values})
            async for event in realizer.voice(result, call, space=SPACE, remember=False):
                if isinstance(event, VoicedTurn):
                    if event.error:
                        raise SystemExit(f"the LLM failed: {event.error}")
                    self._replies[key] = event.result.surface
        return self._replies[key]


async def measure(
    name: str, config: RuntimeConfig, facts: list[list[str]], voice: Voice, *, memory: bool
) -> list[Any]:
    hits: dict[int, list[bool]] = {1: [], 2: []}
    refused = in_prompt = 0
    with closing(ChatRuntime(config)) as runtime:
        if memory:
            load(runtime, facts)
        realizer = LlmRealizer(runtime.journal)
        for question in tqdm(questions(facts), desc=name, leave=False, disable=None):
            result = runtime.chat(question.text, space=SPACE, remember=False)
            reply = await voice.say(realizer, result, len(question.values))
            hits[len(question.values)].append(all(holds(reply, value) for value in question.values))
            prompt = "\n".join(message["content"] for message in result.prompt or ())
            in_prompt += all(holds(prompt, value) for value in question.values)
            refused += result.outcome == "refused"
        await realizer.aclose()
    shares = [f"{sum(found)}/{len(found)} ({sum(found) / len(found):.0%})" for found in hits.values()]
    tqdm.write(f"{name}: {', '.join(shares)}", file=sys.stderr)
    return [name, *shares, in_prompt, refused]


async def ladder(config: RuntimeConfig, facts: list[list[str]], voice: Voice, only: str) -> list[list[Any]]:
    steps = STEPS | {f"{name}, with drives": flags | {"drives": DRIVES} for name, flags in STEPS.items()}
    return [
        await measure(name, config.replace(**settings), facts, voice, memory=name != NO_MEMORY)
        for name, settings in ({NO_MEMORY: {"on_unknown": "pass"}} | steps).items()
        if only in name
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llama-server", default="llama-server", help="the program")
    parser.add_argument(
        "--facts", type=int, default=len(DATA["facts"]), help="use only the first N, at least 2"
    )
    parser.add_argument("--max-tokens", type=int, default=40, help="of a reply, for each value asked")
    parser.add_argument("--only", default="", help="run only the steps whose name holds this text")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    with llama_server(args.llama_server) as url:
        config = RuntimeConfig.from_profile("recommended", llm_url=url, llm_timeout=300)
        config = apply_settings(config, parse_assignments(args.set))
        rows = asyncio.run(ladder(config, DATA["facts"][: args.facts], Voice(args.max_tokens), args.only))
    print_table(["step", "exact recall", "co-recall", "values in prompt", "refused"], rows)


if __name__ == "__main__":
    main()
