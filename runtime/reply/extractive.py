"""The extractive realizer: the reply's text, from cited words alone."""

from collections.abc import Sequence

from runtime.read.finding import Finding
from runtime.retrieve.gate import Reason
from runtime.retrieve.origin import headings, origin
from runtime.retrieve.statements import Statement
from runtime.understand.calendar import spell
from runtime.understand.question import Question
from runtime.understand.reference import open_pronoun
from vault.records import Memory

FIRST_NOTED = "Noted. I have not been told anything else yet."
NOTED = "Noted."
NOT_KEPT = "I have not stored what you told me, because remember is off."
PRIVATE = "I have not saved that as a memory, as you asked."
NOTHING_RETRACTED = "I found no memory that this takes back, so I have only noted it."
HOW_TO_ERASE = (
    "It is still stored. To erase it for good, delete the memory in the console or through the API."
)
DISPUTED = "My sources differ on this."
_LONGEST_ECHO = 160
_LONGEST_SOURCE = 160
_WHY_NOT: dict[Reason | None, str] = {
    "wrong_person": " What I have on that is about someone else.",
    "wrong_kind": " What I was told on that subject does not say.",
}


def reply(findings: Sequence[Finding], asker: str | None) -> str:
    """For each part: the short answer, then each source, quoted with who said it and when; or its refusal."""
    blocks = []
    for finding in findings:
        lines = [*_opening(finding), *(_quoted(statement, asker) for statement in finding.evidence)]
        blocks.append("\n".join(lines) or refusal(finding.question, finding.reason))
    return "\n\n".join(blocks)


def refusal(question: Question, reason: Reason | None) -> str:
    if reason == "empty":
        return "I have not been told anything yet."
    if reason == "unclear_reference" and (pronoun := open_pronoun(question.text)):
        return f"I can't tell who “{pronoun[0].lower()}” is. Ask again with the name."
    asked = f"“{question.asked}”" if len(question.asked) <= _LONGEST_ECHO else "that"
    stop = "" if asked.endswith(("?”", ".”", "!”")) else "."
    return f"I have nothing that answers {asked}{stop}{_WHY_NOT.get(reason, '')}"


def retraction(retracted: Sequence[Statement], asker: str | None) -> str:
    quotes = (_quoted(statement, asker) for statement in retracted)
    return "\n".join(["I will no longer use this:", *quotes, HOW_TO_ERASE])


def _opening(finding: Finding) -> list[str]:
    answer = finding.answer
    if answer is None:
        return [DISPUTED] if finding.disputed else []
    if answer.working is None:
        return [answer.text]
    arithmetic = finding.operation in ("sum", "diff")
    return [f"{answer.text}: {answer.working}" if arithmetic else f"{answer.text} ({answer.working})"]


def _quoted(statement: Statement, asker: str | None) -> str:
    memory = statement.memory
    link = f", {url}" if (url := origin(memory).url) else ""
    return f"“{statement.text}” ({_source(memory, asker)}, {spell(memory.local)}{link})"


def _source(memory: Memory, asker: str | None) -> str:
    if memory.role == "fact":
        return f"fact {memory.ref}"
    if memory.role == "user" and not (memory.speaker or memory.title):
        return "you" if asker is None else "unnamed speaker"
    name = memory.speaker or headings(origin(memory)) or (memory.ref if memory.role == "document" else None)
    return (name or memory.role)[:_LONGEST_SOURCE]
