"""Short episodes in bulk, from data/forms.toml. They drill what written ones seldom show: that the
later value holds, whom a fact is about, and what changes nothing."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from random import Random

from runtime.models.layout import REPLACED
from training.episodes import DATA, Mark
from training.examples import Example, LabelledTurn
from training.revisions import RETRACTIONS
from training.variations import NAMES

Fact = Mapping[str, str]

FORMS = tomllib.loads((DATA / "forms.toml").read_text(encoding="utf-8"))
FIRST_PERSON = {"I": "I", "my": "my", "me": "me", "am": "am", "do": "do", "have": "have", "s": ""}


@dataclass(frozen=True)
class Generator:
    random: Random

    def example(self) -> Example:
        who, roll = self._person(), self.random.random()
        example = self._several(who) if roll < 0.2 else self._single(self._fact(), who)
        for _ in range(self.random.choice((0, 0, 0, 1, 1, 2, 3))):
            fact, place = self._fact(), self.random.choice((0, len(example.lines)))
            line = self._say(fact["told"], self._person(), self._value(fact))
            if _words(line).isdisjoint(_words(" ".join((example.question, *example.lines)))):
                example = example.with_line(place, line)
                if (
                    place and self.random.random() < 0.3
                ):  # a correction of that line, which must change no other
                    example = example.with_line(
                        place + 1, self._say(FORMS["clipped"], who, self._value(fact), "that")
                    )
        return example

    def turn(self) -> LabelledTurn:
        fact, who = self._fact(), self._person()
        told = self._say(
            fact.get("changed", fact["told"]) if self.random.random() < 0.3 else fact["told"],
            who,
            self._value(fact),
            self._value(fact),
        )
        inner = told if who["I"][0].isupper() else told[0].lower() + told[1:]
        thing = f"my {self._pick(self.random.choice(list(FORMS['things'].values())))}"
        act, text = self.random.choice(
            [
                ("private", self._pick(FORMS["private"]).format(inner)),
                ("suppose", self._pick(FORMS["unreal"]).format(inner)),
                ("paste", self._pick(FORMS["pasted"]).format(told, n=self.random.choice(NAMES))),
                ("retract", self.random.choice([each for each in RETRACTIONS if "{}" in each]).format(thing)),
                (
                    "tell",
                    re.sub(
                        r"^((?:Can|Could|Will) .*)\.$", r"\1?", self._pick(FORMS["keeping"]).format(inner)
                    ),
                ),
                (
                    "ask",
                    self._pick(FORMS["lookups"]).format(
                        self.random.choice((thing, self.random.choice(NAMES)))
                    ),
                ),
                ("tell", self._say(FORMS["clipped"], who, self._value(fact), self._value(fact))),
                (
                    "tell",
                    re.sub(
                        r"^(?:My |I (?=\w+ed |got |bought |left |sold ))(\w)",
                        lambda rest: rest[1].upper(),
                        told,
                    ),
                ),
                ("tell", f"{self._pick(FORMS['lead_ins'])} {inner}"),
            ]
        )
        return LabelledTurn(text, (act,))

    def _single(self, fact: Fact, who: Fact) -> Example:
        values = self._values(fact, 5)
        lines, marks = [self._say(fact["told"], who, values[0])], [Mark(0, values[0])]
        for number in range(1, self.random.choice((1, 1, 2, 2, 2, 2, 3, 4))):
            lines.append(self._change(fact, who, values[number], values[number - 1]))
            marks.append(Mark(number, values[number]))
        operation = "when" if fact["values"] in ("year", "day", "time") else "span"
        question = self._say(fact["asked"], who)
        example = Example(
            question,
            tuple(lines),
            operation if question.startswith("When") else "span",
            (marks[-1],),
            tuple(marks[:-1]),
        )
        example = self._asked_otherwise(example, fact, who, values)
        if (
            example.operation != "none"
            and not example.question.startswith(REPLACED)
            and self.random.random() < 0.4
        ):
            place = self.random.choice((0, len(lines), len(lines)))
            example = example.with_line(place, self._harmless(fact, who, values[4]))
        return self._introduced(example, who)

    def _asked_otherwise(self, example: Example, fact: Fact, who: Fact, values: list[str]) -> Example:
        roll, earlier = self.random.random(), example.earlier or ()
        if roll < 0.1 and earlier and "past" in fact:
            question = self._say(fact["past"], who)
            return replace(
                example,
                question=question,
                marks=(earlier[0 if "originally" in question else -1],),
                earlier=(),
            )
        if 0.1 <= roll < 0.2 and "whether" in fact:
            value = self.random.choice((*earlier[-1:], *example.marks)).text
            verdict = "yes" if value == example.marks[0].text else "no"
            return replace(
                example, question=self._say(fact["whether"], who, value), operation=verdict, earlier=None
            )
        if 0.2 <= roll < 0.28:
            return replace(example, question=self._say(fact["asked"], self._other_than(who))).unanswerable()
        if 0.28 <= roll < 0.32:
            return replace(example, lines=(self._harmless(fact, who, values[4], real=False),)).unanswerable()
        if 0.32 <= roll < 0.39:
            changed = bool(earlier) and self.random.random() < 0.8
            later = example.lines[1] if changed else self._harmless(fact, who, values[4])
            marks = (Mark(0, values[1]),) if changed else ()
            return Example(REPLACED + example.lines[0], (later,), "span" if changed else "none", marks, None)
        if 0.39 <= roll < 0.43 and who["I"] == "I" and "thing" in fact:
            wording = self.random.choice([each for each in RETRACTIONS if "{}" in each]).format(
                f"my {fact['thing']}"
            )
            return Example(wording, example.lines, "list", (*earlier, *example.marks), None)
        return example

    def _several(self, who: Fact) -> Example:
        fact = self.random.choice(FORMS["several"])
        values = self._values(fact, self.random.randint(1, 4))
        holds = [self.random.random() < 0.7 for _ in values]
        lines = tuple(
            self._say(fact["told" if held else "denied"], who, each)
            for each, held in zip(values, holds, strict=True)
        )
        marks = tuple(Mark(number, each) for number, each in enumerate(values) if holds[number])
        if not marks or self.random.random() < 0.45:
            number = self.random.randrange(len(values))
            question = self._say(fact["whether"], who, values[number])
            return Example(question, lines, "yes" if holds[number] else "no", (Mark(number, values[number]),))
        operation = self.random.choice(("list", "list", "count"))
        return Example(
            self._say(fact["asked" if operation == "list" else "counted"], who), lines, operation, marks
        )

    def _introduced(self, example: Example, who: Fact) -> Example:
        """At times a named person is "she" once she is introduced, or is asked for as "my sister"."""
        name, roll, relation = who["I"], self.random.random(), self._pick(FORMS["relations"])
        if (
            name not in NAMES
            or name not in example.question
            or roll > 0.45
            or example.question.startswith(REPLACED)
        ):
            return example
        if roll < 0.2 and example.lines[0].startswith(f"{name} "):
            first = example.lines[0].replace(name, self.random.choice(("He", "She")), 1)
            example = replace(example, lines=(first, *example.lines[1:]))
        elif f"my {relation}" not in " ".join(example.lines).lower():
            example = replace(example, question=example.question.replace(name, f"my {relation}"))
        return example.with_line(
            0, self.random.choice((f"My {relation} is {name}.", f"{name} is my {relation}."))
        )

    def _change(self, fact: Fact, who: Fact, value: str, old: str) -> str:
        roll = self.random.random()
        if roll < 0.22:
            return self._say(FORMS["clipped"], who, value, old)
        line = self._say(
            fact["changed"] if "changed" in fact and roll < 0.7 else fact["told"], who, value, old
        )
        inner = line[0].lower() + line[1:] if line.startswith(("My ", "The ", "They ", "First ")) else line
        return f"{self._pick(FORMS['lead_ins'])} {inner}" if self.random.random() < 0.5 else line

    def _harmless(self, fact: Fact, who: Fact, value: str, real: bool = True) -> str:
        """A line with another value, which is not this person's."""
        roll, told = self.random.random(), self._say(fact["told"], who, value)
        if real and roll < 0.35 and "harmless" in fact:
            return self._say(fact["harmless"], who, value)
        if roll < 0.6 or who["I"] != "I":
            return self._say(fact["told"], self._other_than(who), value)
        if roll < 0.68:
            return f"{self.random.choice(NAMES)}: {told}"
        return self._pick(FORMS["unreal" if roll < 0.78 else "pasted"]).format(
            told, n=self.random.choice(NAMES)
        )

    def _fact(self) -> Fact:
        if self.random.random() < 0.6:
            return self.random.choice(FORMS["facts"])
        pool, things = self.random.choice(list(FORMS["things"].items()))
        thing = self._pick(things)
        word = {"name": "Who", "day": "When", "time": "When", "place": "Where"}.get(pool, "What")
        at = {"day": "on ", "time": "at ", "place": "in "}.get(pool, "")
        return {
            "values": pool,
            "thing": thing,
            "told": f"{{my}} {thing} is {at}{{v}}.",
            "changed": f"{{my}} {thing} changed to {{v}}. / {{my}} {thing} is now {at}{{v}}. / "
            f"It's {at}{{v}} now.",
            "asked": f"{word} is {{my}} {thing}? / {word}'s {{my}} {thing}? / Remind me of {{my}} {thing}.",
            "past": f"{word} was {{my}} {thing} before? / {word} was {{my}} {thing} originally?",
        }

    def _person(self) -> Fact:
        roll = self.random.random()
        if roll < 0.55:
            return FIRST_PERSON
        return self._named(
            self.random.choice(NAMES) if roll < 0.87 else f"my {self._pick(FORMS['relations'])}"
        )

    def _named(self, name: str) -> Fact:
        return {"I": name, "my": f"{name}'s", "me": name, "am": "is", "do": "does", "have": "has", "s": "s"}

    def _other_than(self, who: Fact) -> Fact:
        return next(each for each in iter(self._person, None) if each["I"] != who["I"])

    def _values(self, fact: Fact, count: int) -> list[str]:
        found: dict[str, None] = {}
        while len(found) < count:
            found[self._value(fact)] = None
        return list(found)

    def _value(self, fact: Fact) -> str:
        number = self.random.randint
        made = {
            "number": str(number(2, 10 ** number(2, 4))),
            "year": str(number(1950, 2024)),
            "code": f"{self.random.choice(('KX', 'otter', 'B', 'ZR-', 'maple-', 'TQ7-'))}{number(10, 9999)}",
        }
        return made.get(fact["values"]) or self._pick(FORMS["values"][fact["values"]])

    def _say(self, forms: str, who: Fact, value: str = "", old: str = "") -> str:
        form = self._pick(forms)
        text = form.format(**who, v=value, o=old)
        return text if form.startswith("{v}") else text[0].upper() + text[1:]

    def _pick(self, choices: str) -> str:
        return self.random.choice(re.split(r"\s/\s", choices))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{4,}|car|job", text.lower()))
