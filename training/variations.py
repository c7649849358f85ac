"""Makes an example into another of a known label: the twin that differs in just what must be learned.

Each function gives None where it does not apply. The patterns here only make data; none reaches the runtime.
"""

import re
from dataclasses import replace
from random import Random

from training.episodes import WHOLE_MESSAGE, Mark
from training.examples import Example

NAMES = [
    "Ada",
    "Aiko",
    "Amir",
    "Ana",
    "Ben",
    "Bruno",
    "Carla",
    "Chen",
    "Dana",
    "Dev",
    "Elif",
    "Emma",
    "Farid",
    "Gina",
    "Hana",
    "Ivan",
    "Jack",
    "Jo",
    "Kofi",
    "Lars",
    "Lena",
    "Luis",
    "Maria",
    "Maya",
    "Mei",
    "Nate",
    "Nina",
    "Omar",
    "Pablo",
    "Priya",
    "Rosa",
    "Sam",
    "Sara",
    "Sven",
    "Tariq",
    "Tom",
    "Uma",
    "Vera",
    "Will",
    "Yusuf",
    "Zoe",
]
PREFIXED = re.compile(r"\[|[A-Z]\w+: |assistant: ")
_ABOUT_THE_PAST = re.compile(
    r"\b(before|previous\w*|old|older|original\w*|first|earlier"
    r"|used to|initial\w*|former\w*|was|were|did|last)\b",
    re.IGNORECASE,
)
_THIRD_PERSON = (
    (r"\bdo i\b", "does {}"),
    (r"\bam i\b", "is {}"),
    (r"\bhave i\b", "has {}"),
    (r"\b(?:i am|i'm|im)\b", "{} is"),
    (r"\b(?:i have|i've|ive)\b", "{} has"),
    (r"\b(?:my|mine)\b", "{}'s"),
    (r"\b(?:i|me)\b", "{}"),
)


def without_evidence(example: Example, random: Random) -> Example | None:
    """Without its only answer or one of two operands it has no answer; without a change, the old one."""
    marks = example.marks
    single = example.operation in ("span", "when", "since") and len(marks) == 1
    paired = example.operation in ("sum", "diff", "between", "order") and len(marks) == 2
    if not (single or paired) or len(example.lines) < 2:
        return None
    gone = random.choice(marks)
    rest = example.without_line(gone.message)
    if gone.text != WHOLE_MESSAGE and any(gone.text.lower() in line.lower() for line in rest.lines):
        return None
    if single and rest.earlier:
        return replace(rest, marks=rest.earlier[-1:], earlier=rest.earlier[:-1])
    return rest.unanswerable()


def with_older_value(example: Example, random: Random) -> Example | None:
    """An earlier line says the same with another figure."""
    if example.operation != "span" or _ABOUT_THE_PAST.search(example.question) or not example.marks:
        return None
    mark = example.marks[0]
    other = re.sub(r"\d", lambda _: str(random.randint(1, 9)), mark.text, count=2)
    if other == mark.text or example.lines[mark.message].startswith("["):
        return None
    place = random.randint(0, mark.message)
    longer = example.with_line(place, example.lines[mark.message].replace(mark.text, other))
    return replace(longer, earlier=None if longer.earlier is None else (Mark(place, other), *longer.earlier))


def by_name(example: Example, random: Random, others: list[str]) -> Example | None:
    """The asker becomes a named speaker beside another, and is at times not the one asked about."""
    if example.operation == "advice" or any(map(PREFIXED.match, example.lines)):
        return None
    speaker, other = random.sample(NAMES, 2)
    about = other if random.random() < 0.3 else speaker
    question = example.question
    for pattern, replacement in _THIRD_PERSON:
        question = re.sub(pattern, replacement.format(about), question, flags=re.IGNORECASE)
    if question == example.question:
        return None
    named = replace(example, question=question, lines=tuple(f"{speaker}: {line}" for line in example.lines))
    others = [line for line in others if not PREFIXED.match(line)]
    if about == other and random.random() < 0.3:
        named = replace(named, question=example.question)
    else:
        others = [f"{other}: {line}" for line in others]
    for line in others:
        named = named.with_line(random.randint(0, len(named.lines)), line)
    return named if about == speaker else named.unanswerable()


def reworded(example: Example, random: Random) -> Example:
    """Other ways to ask for a date."""
    if example.operation not in ("when", "none") or random.random() < 0.6:
        return example
    opening = random.choice(("What date", "On what date", "What day", "On which day", "what date"))
    return replace(example, question=re.sub(r"^[Ww]hen(?= did| was)", opening, example.question))


def retyped(text: str, random: Random) -> str:
    """As it might come from a phone, or from someone in a hurry."""
    roll = random.random()
    if roll < 0.12:
        return text.lower().rstrip("?.").replace("'", "")
    if roll < 0.13:
        return text.upper()
    if roll < 0.2:
        return text.rstrip("?.")
    return text


def mistyped(example: Example, random: Random) -> Example:
    """At times the lines drop a letter from one of the question's words."""
    marked = " ".join(each.text for each in (*example.marks, *(example.earlier or ())))
    words = [word for word in re.findall(r"\b[a-z]{6,}\b", example.question) if word not in marked]
    if not words or random.random() > 0.06:
        return example
    word = random.choice(words)
    place = random.randrange(2, len(word) - 1)
    slip = word[:place] + word[place + 1 :]
    return replace(example, lines=tuple(re.sub(rf"\b{word}\b", slip, line) for line in example.lines))
