"""Which text a turn reserves, and whether a reply holds it.

The check covers a whole reserved token, and a snippet's codes, numbers and addresses; where it has none, one
of its names. Superseded and erased values are never reserved, nor is the old value in "it is B-2, not A-1".
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from fieldwalk.values import ReservedPosition
from runtime.config import RuntimeConfig
from runtime.reply.reserved.snippets import GAP, cut, usable_targets
from runtime.reply.reserved.values import count_tokens, exact_values, holds, names
from runtime.retrieve.statements import Statement
from runtime.understand.sentences import sentence_spans
from vault.knowledge import Fact, KnowledgeStore
from vault.terms import terms

EPISODES = 3
MAX_TOKENS = 128
NEARBY_CHARS = 80


def reserve(
    question: str, evidence: Sequence[Statement], episodes: Sequence[Statement], config: RuntimeConfig
) -> ReservedPosition | None:
    """A recalled fact's reserved token, else snippets of the top episodes, else nothing.

    `evidence` is what the reply cites; `episodes` are the other live sentences of the turn's recall.
    """
    if not evidence:
        return None
    asked = frozenset(terms(question))
    knowledge = recalled_knowledge(evidence, _rival_facts(asked, evidence, episodes), config)
    if tokens := knowledge.get_reserved_position():
        return ReservedPosition(tokens, "knowledge_store")
    if not config.use_hippocampus_prefix:
        return None
    targets = knowledge.get_prefix_targets() if config.knowledge_store_supplies_prefix_targets else []
    text = _prefix(asked, _on_topic(asked, _merged(evidence), episodes), usable_targets(targets))
    return ReservedPosition(text, "hippocampus") if text else None


def recalled_knowledge(
    evidence: Sequence[Statement], others: Sequence[Statement], config: RuntimeConfig
) -> KnowledgeStore:
    """The turn's facts. A cited one has passed the gate, so it counts as at least borderline."""
    logits = [*((s.memory, max(s.score, 0)) for s in evidence), *((s.memory, s.score) for s in others)]
    recalled = ((memory, (1 + math.tanh(logit / 2)) / 2) for memory, logit in logits)
    return KnowledgeStore(recalled, config.knowledge_min_score)


def cite_reserved(
    position: ReservedPosition | None, evidence: Sequence[Statement], episodes: Sequence[Statement]
) -> tuple[Statement, ...]:
    """The evidence, followed by any uncited episode that the position drew on."""
    cited = list(evidence)
    for line in position.text.split("\n") if position else ():
        if not any(_supplies(statement, line) for statement in _merged(cited)):
            cited += [statement for statement in episodes if _supplies(statement, line)][:1]
    return tuple(cited)


def with_reserved(surface: str, position: ReservedPosition | None, evidence: Sequence[Statement]) -> str:
    """An extractive reply, plus whatever reserved value it lacks and its cited evidence holds."""
    lines = [
        line for line in lacking(surface, position) if any(_supplies(s, line) for s in _merged(evidence))
    ]
    return "\n".join([surface, *(shown(line, position) for line in lines)]) if position else surface


def lacking(reply: str, position: ReservedPosition | None) -> list[str]:
    """The lines of the position whose exact values are not all in the reply."""
    if position is None:
        return []
    if position.source == "knowledge_store":
        return [token for token in position.text.split("\n") if not holds(reply, token)]
    return [
        line for line in position.text.split("\n") if not all(holds(reply, v) for v in exact_values(line))
    ]


def lacking_names(reply: str, position: ReservedPosition | None) -> list[str]:
    """The lines of a position that has names but no exact value, if the reply gives none of the names."""
    if position is None or exact_values(position.text):
        return []
    wanted = names(position.text)
    return position.text.split("\n") if wanted and not any(name in reply for name in wanted) else []


def shown(line: str, position: ReservedPosition) -> str:
    """A snippet is someone's words, so a reply shows it as a quotation."""
    return f"“{line}”" if position.source == "hippocampus" else line


def _merged(evidence: Sequence[Statement]) -> list[Statement]:
    """Neighbouring sentences of one memory as one episode, since "It is 4471." needs the one before it."""
    merged: list[Statement] = []
    for statement in evidence:
        for index, other in enumerate(merged):
            first, second = sorted((statement, other), key=lambda each: each.start)
            if (
                other.memory.id == statement.memory.id
                and not other.memory.text[first.end : second.start].strip()
            ):
                merged[index] = replace(other, start=first.start, end=max(first.end, second.end))
                break
        else:
            merged.append(statement)
    return merged


def _prefix(asked: frozenset[str], statements: Iterable[Statement], targets: Sequence[str]) -> str:
    lines: list[str] = []
    for statement in statements:
        budget = MAX_TOKENS - sum(count_tokens(line) + 1 for line in lines)
        text = _source_text(statement, targets)
        snippet = cut(text, asked, targets, budget)
        line = " ".join(snippet.splitlines())
        if line and not any(line in earlier for earlier in lines):
            lines.append(line)
    return "\n".join(lines)


def _source_text(statement: Statement, targets: Sequence[str]) -> str:
    """The sentence, or the text that leads up to a fact's target if that stands elsewhere in its value."""
    memory = statement.memory
    if memory.role != "fact" or (target := Fact.of(memory).prefix_target) not in targets:
        return statement.text
    if target in statement.text or (at := memory.text.find(target)) < 0:
        return statement.text
    follows = 0 <= at - statement.end <= NEARBY_CHARS
    start = (
        statement.start if follows else max(s for s, _ in [(0, 0), *sentence_spans(memory.text[: at + 1])])
    )
    return memory.text[start : at + len(target)]


def _on_topic(
    asked: frozenset[str], evidence: Sequence[Statement], episodes: Sequence[Statement]
) -> list[Statement]:
    """The evidence, then episodes with an exact value for a part of the question that is still open."""
    chosen = list(evidence)
    cited = {statement.memory.id for statement in evidence}
    for statement in episodes:
        if len(chosen) >= EPISODES:
            break
        shared = asked & _words(statement)
        related = statement.memory.id in cited or (statement.score >= 0 and len(shared) > 1)
        if related and shared.difference(*map(_words, chosen)) and exact_values(statement.text):
            chosen.append(statement)
    return chosen[:EPISODES]


def _rival_facts(
    asked: frozenset[str], evidence: Sequence[Statement], episodes: Sequence[Statement]
) -> list[Statement]:
    """The best uncited fact that is as much about the question as the evidence, if that cites no fact."""
    facts = [statement for statement in episodes if statement.memory.role == "fact"]
    if not facts or any(statement.memory.role == "fact" for statement in evidence):
        return []
    covered = asked & _words(evidence[0])
    return [fact for fact in facts if covered and covered <= _words(fact)][:1]


def _words(statement: Statement) -> set[str]:
    memory = statement.memory
    title = (memory.title or "").replace("_", " ")
    return set(terms(f"{title} {memory.speaker or ''} {statement.text}"))


def _supplies(statement: Statement, line: str) -> bool:
    memory = statement.memory
    is_fact = memory.role == "fact"
    if is_fact and line in (Fact.of(memory).reserved_token or "").split("\n"):
        return True
    text = " ".join((memory.text if is_fact else statement.text).splitlines())
    return all(piece in text for piece in line.split(GAP))
