"""The extractive realizer: the reply's text, from cited words alone."""

import re
from collections.abc import Sequence

from runtime.revision import Statement
from runtime.support.rules import Reason
from runtime.understand.dates import spell
from runtime.understand.phrasing import WH
from runtime.understand.question import Question
from runtime.understand.reference import open_pronoun
from runtime.walk.finding import Finding
from vault.records import Memory

NOTED = "Noted."
NOT_KEPT = "I have not stored what you told me, because remember is off."

_ADDRESS = {
    "i": "you",
    "me": "you",
    "my": "your",
    "mine": "yours",
    "am": "are",
    "we": "you",
    "our": "your",
    "us": "you",
    "you": "I",
    "your": "my",
}
_THING_ASKED = re.compile(
    r"(?:what|who|which) (?:is|are|was|were) ((?:my|our|the|\w+'s) .+?)(?: called| named)?$", re.IGNORECASE
)
_INVERTED = re.compile(
    rf"(?P<wh>(?:\w+ )?(?i:{WH})(?: \w+){{0,3}}?) (?P<verb>is|are|was|were|am|do|have|has|will|can|should) "
    r"(?P<subject>I|we|you|[A-Z]\w+(?: [A-Z]\w+)*(?:'s \w+)?|(?:my|our|the) \w+(?= \w+ing\b|$))"
    r"(?P<rest>(?: .*)?)$"
)


def reply(findings: Sequence[Finding], asker: str | None) -> str:
    """For each part: the short answer, then each source, quoted with who said it and when; or its refusal."""
    blocks = []
    for finding in findings:
        lines = [finding.answer] if finding.answer else []
        lines += [_quoted(statement, asker) for statement in finding.evidence]
        blocks.append("\n".join(lines) or refusal(finding.question, finding.verdict.reason))
    return "\n\n".join(blocks)


def refusal(question: Question, reason: Reason | None) -> str:
    if reason == "empty":
        return "I have not been told anything yet."
    if reason == "unclear_reference" and (pronoun := open_pronoun(question.text)):
        return f"I can't tell who “{pronoun[0].lower()}” is. Ask again with the name."
    nothing = f"I have nothing {_topic(question)}"
    nothing += "" if nothing.endswith("”") else "."
    if reason == "wrong_person":
        return f"{nothing} What I have on that is about someone else."
    if reason == "wrong_kind":
        wanted = {
            "time": "when",
            "number": "the figure",
            "duration": "how long or how often",
            "place": "where",
            "name": "the name",
            "person": "who",
            "reason": "why",
        }.get(question.kind, "that")
        return f"{nothing} What I was told does not say {wanted}."
    return nothing


def _topic(question: Question) -> str:
    text = question.text.rstrip("?")
    if not question.english or len(text) > 160:
        return "that answers that"
    if question.kind == "overview" and not re.match(rf"{WH}\b", text, re.IGNORECASE):
        return f"on {_addressed(text if question.names else text[:1].lower() + text[1:])}"
    if thing := _THING_ASKED.match(text):
        return f"on {_addressed(thing[1])}"
    if inverted := _INVERTED.match(text):
        verb = {"do": "", "was": " were" if inverted["subject"] == "I" else " was"}.get(
            inverted["verb"], f" {inverted['verb']}"
        )
        return (
            f"on {_addressed(f'''{inverted['wh'].lower()} {inverted['subject']}{verb}{inverted['rest']}''')}"
        )
    return f"that answers “{question.text}”"


def _addressed(text: str) -> str:
    return re.sub(
        r"\b[A-Za-z]+\b(?!')",
        lambda word: word[0] if word[0] == "US" else _ADDRESS.get(word[0].lower(), word[0]),
        text,
    )


def _quoted(statement: Statement, asker: str | None) -> str:
    return f"“{statement.text}” ({_source(statement.memory, asker)}, {spell(statement.memory.local)})"


def _source(memory: Memory, asker: str | None) -> str:
    if memory.role == "fact":
        return f"fact {memory.ref}"
    if memory.role == "user" and not (memory.speaker or memory.title):
        return "you" if asker is None else "unnamed speaker"
    return (
        memory.speaker or memory.title or (memory.ref if memory.role == "document" else None) or memory.role
    )[:120]
