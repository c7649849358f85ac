"""Short episodes from data/contrasts.toml. They drill what looks like a change and is none: another side of
the same thing, a remark, a look back, an addition; and a state that ends without a new value."""

import tomllib
from dataclasses import dataclass, replace

from training.episodes import DATA, Mark
from training.examples import Example
from training.generated import FIRST_PERSON, FORMS, Generator
from training.variations import NAMES

_CONTRASTS = tomllib.loads((DATA / "contrasts.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Contrasts(Generator):
    def example(self) -> Example:
        kinds = {
            self._sides: 6,
            self._two_facts: 5,
            self._cases: 6,
            self._ending: 3,
            self._choice: 4,
            self._of_another: 2,
            self._remark: 1,
            self._news: 9,
            self._labels: 0.5,
        }
        return self.random.choices(list(kinds), list(kinds.values()))[0]()

    def _sides(self) -> Example:
        """Some sides of one thing are told, perhaps one is changed, and any is asked for."""
        subject = self.random.choice(_CONTRASTS["subjects"])
        thing = {**FIRST_PERSON, "t": self._pick(subject["things"])}
        *sides, untold = self.random.sample(subject["sides"], self.random.randint(3, 4))
        values = [self._pick(side["values"]) for side in sides]
        if "clause" in untold and self.random.random() < 0.5:
            clauses = (side["clause"].format(v=value) for side, value in zip(sides, values, strict=True))
            lines = [self._say(f"{{t}} is {' '.join(clauses)}.", thing)]
        else:
            lines = [self._say(side["told"], thing, value) for side, value in zip(sides, values, strict=True)]
        marks = [[Mark(min(number, len(lines) - 1), value)] for number, value in enumerate(values)]
        changed, asked = (self.random.randrange(len(sides)) for _ in range(2))
        new, roll = self._pick(sides[changed]["values"]), self.random.random()
        question = self._say(sides[asked]["asked"], thing)
        if roll < 0.55 and new not in " ".join(lines):
            marks[changed].append(Mark(len(lines), new))
            lines.append(
                self._say(sides[changed].get("changed", FORMS["clipped"]), thing, new, values[changed])
            )
        elif roll > 0.9 and "ended" in subject and question.startswith(("What day", "What time", "Where is")):
            return _ended(question, lines, self._say(subject["ended"], thing), "quote")
        if self.random.random() < 0.2:
            return Example(self._say(untold["asked"], thing), tuple(lines), "none", ())
        return Example(question, tuple(lines), "span", (marks[asked][-1],), tuple(marks[asked][:-1]))

    def _cases(self) -> Example:
        """Like sentences that each hold for another case. Only a second one for the same case changes it."""
        form = self.random.choice(_CONTRASTS["cases"])
        *cases, untold = self.random.sample(form["cases"].split(" / "), self.random.randint(3, 4))
        cases += self.random.sample(cases, self.random.random() < 0.3)
        values, frame = self._values(form, len(cases)), self._pick(form["told"])
        lines = tuple(self._say(frame, {"c": case}, value) for case, value in zip(cases, values, strict=True))
        asked = untold if self.random.random() < 0.15 else self.random.choice(cases)
        marks = [Mark(number, values[number]) for number, case in enumerate(cases) if case == asked]
        question = self._say(form["asked"], {"c": asked})
        return _asking(question, lines, *marks[::-1]) if marks else Example(question, lines, "none", ())

    def _two_facts(self) -> Example:
        """Two facts of one person, or one fact of two people, at times in one sentence. One changes."""
        who, fact = self._person(), self.random.choice(FORMS["facts"])
        others = [each for each in FORMS["facts"] if each["values"] != fact["values"] and "changed" in each]
        same_fact = "changed" in fact and self.random.random() < 0.3
        changing, whose = (fact, self._other_than(who)) if same_fact else (self.random.choice(others), who)
        kept, (old, new) = self._value(fact), self._values(changing, 2)
        if kept in (old, new):
            return self._two_facts()
        told = [self._say(fact["told"], who, kept), self._say(changing["told"], whose, old)]
        if self.random.random() < 0.5:
            one, other = self.random.sample(told, 2)
            told = [f"{one.rstrip('.')} and {other.replace('My ', 'my ', 1)}"]
        forms = [each for each in changing["changed"].split(" / ") if "{I}" in each or not same_fact]
        lines = (*told, self._say(" / ".join(forms) or changing["told"], whose, new, old))
        if self.random.random() < 0.65:
            return _asking(self._say(fact["asked"], who), lines, Mark(0, kept))
        question = self._say(changing["asked"], whose)
        return _asking(question, lines, Mark(len(told), new), Mark(len(told) - 1, old))

    def _ending(self) -> Example:
        fact, who = self.random.choice(_CONTRASTS["endings"]), self._person()
        value, roll = self._value(fact), self.random.random()
        told, ended = (self._say(fact[each], who, value) for each in ("told", "ended"))
        whether = self._say(fact["whether"], who, value)
        if roll < 0.25:
            return Example(whether, (told, self._aside()), "yes", (Mark(0, value),), None)
        if roll < 0.7 or "asked" not in fact:
            return _ended(whether, [told], ended, "no")
        return _ended(self._say(fact["asked"], who), [told], ended, "quote")

    def _choice(self) -> Example:
        fact, who = self.random.choice(_CONTRASTS["choices"]), self._person()
        then = self.random.choice(
            [each for each in ("changed", "former", "passing", "added") if each in fact]
        )
        one, other = self._values(fact, 2)
        lines = self._say(fact["told"], who, one), self._say(fact[then], who, other)
        first, second = Mark(0, one), Mark(1, other)
        example = Example(self._say(fact["asked"], who), lines, "span", (first,), ())
        if then == "former" and self.random.random() < 0.4:
            return replace(example, question=self._say(fact["past"], who), marks=(second,))
        if then == "changed":
            return replace(example, marks=(second,), earlier=(first,))
        return replace(example, operation="list", marks=(first, second)) if then == "added" else example

    def _of_another(self) -> Example:
        """What a speaker says of someone else is not so of the speaker."""
        fact, (speaker, other) = self.random.choice(FORMS["facts"]), self.random.sample(NAMES, 2)
        value, of_them = self._value(fact), self.random.random() < 0.55
        line = f"{speaker}: {self._say(fact['told'], self._named(other), value)}"
        question = self._say(fact["asked"], self._named(other if of_them else speaker))
        aside = f"{self.random.choice((speaker, other))}: {self._aside()}"
        example = _asking(question, (line,), Mark(0, value)).with_line(self.random.randint(0, 1), aside)
        return example if of_them else example.unanswerable()

    def _news(self) -> Example:
        """A fact, perhaps hedged or inside a longer message, and later news of other things."""
        fact, who = self._fact(), self._person()
        value = self._value(fact)
        told = self._say(fact["told"], who, value)
        inner = told[0].lower() + told[1:] if told.startswith(("My ", "The ")) else told
        wrapped = self._pick(FORMS["keeping"] + " / " + _CONTRASTS["hedges"]).format(inner)
        wrapped = wrapped[:-1] + "?" if wrapped.startswith(("Can", "Could", "Will")) else wrapped
        line = self.random.choice((told, wrapped, f"{self._aside()} {told} {self._aside()}"))
        later = (
            self._say(_CONTRASTS["news"], who, self._value(self.random.choice((fact, {"values": "name"}))))
            for _ in range(self.random.randint(line == told, 2))
        )
        lines = (line, *(each for each in later if value not in each))
        return _asking(self._say(fact["asked"], who), lines, Mark(0, value))

    def _remark(self) -> Example:
        pool = self.random.choice(("code", "number"))
        thing, value = self._pick(FORMS["things"][pool]), self._value({"values": pool})
        lines = f"The {thing} is {value}.", f"The {thing} {self._pick(_CONTRASTS['remarks'])}."
        return Example(f"What is the {thing}?", lines, "span", (Mark(0, value),), ())

    def _labels(self) -> Example:
        thing, place = (self._pick(_CONTRASTS["labels"][each]) for each in ("things", "places"))
        names = [f"{thing.title()} {n}" for n in self.random.sample(range(2, 60), self.random.randint(2, 4))]
        lines, marks = tuple(f"{each} is {place}." for each in names), tuple(map(Mark, range(4), names))
        opening, operation = self.random.choice(
            (("How many", "count"), ("How many", "count"), ("Which", "list"))
        )
        return Example(f"{opening} {thing}s are {place}?", lines, operation, marks)

    def _aside(self) -> str:
        return self._pick(_CONTRASTS["asides"])


def _asking(question: str, lines: tuple[str, ...], mark: Mark, *earlier: Mark) -> Example:
    return Example(question, lines, "when" if question.startswith("When") else "span", (mark,), earlier)


def _ended(question: str, lines: list[str], ending: str, operation: str) -> Example:
    return Example(question, (*lines, ending), operation, (Mark(len(lines), ending.rstrip(".")),), None)
