"""Text cut at its headings, whatever marked them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from api.importers.links import heading_fragment
from api.importers.passages import Document, Section

LONGEST_HEADING = 200  # any longer, and it is a paragraph above a rule
QUESTION_LEVEL = 99

_QUESTION = re.compile(r"(?:\*\*)?(?:Q|Question)\d*[:.)](?:\*\*)? +(.+?\?)(?:\*\*)?|\*\*([^*]+\?)\*\*")
_ANSWER = re.compile(r"\A(?:\*\*)?(?:A\d*:|Answer\d*:)(?:\*\*)? +")


@dataclass(frozen=True, slots=True)
class Heading:
    """`fragment` is the one that the author gave it, if any."""

    level: int
    text: str
    first_line: int
    body_line: int
    fragment: str = ""


def outlined(lines: Sequence[str], headings: Sequence[Heading], title: str | None = None) -> Document:
    """A section for each heading. A `title` from outside the text stands before them all."""
    spans_all = bool(headings) and all(heading.level > headings[0].level for heading in headings[1:])
    top = headings[0].text if spans_all and not "".join(lines[: headings[0].first_line]).strip() else None
    return Document(_sections(lines, headings, title, spans_all), title or top)


def question_heading(line: str, number: int) -> Heading | None:
    """FAQs are often written with `Q:` or in bold, and not with headings."""
    found = (
        _QUESTION.fullmatch(line) if line.endswith(("?", "?**")) and len(line) <= LONGEST_HEADING else None
    )
    return found and Heading(QUESTION_LEVEL, found[1] or found[2], number, number + 1)


def trimmed(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.replace("\xa0", " ").split("\n"))


def _sections(
    lines: Sequence[str], headings: Sequence[Heading], title: str | None, spans_all: bool
) -> Iterator[Section]:
    starts = [heading.first_line for heading in headings] + [len(lines)]
    yield Section("\n".join(lines[: starts[0]]), title)
    trail: list[Heading] = []
    seen: Counter[str] = Counter()
    for index, heading in enumerate(headings):
        trail = [above for above in trail if above.level < heading.level] + [heading]
        # Each heading after those above it ("Oslo: Parking"), but for one that spans the whole document.
        shown = [above.text for above in (trail[1:] if spans_all and len(trail) > 1 else trail)]
        shown = [title or "", *(text for text in shown if text != title)]
        made = heading_fragment(heading.text)
        fragment = heading.fragment or (f"{made}-{seen[made]}" if seen[made] else made)
        seen[made] += 1
        body = "\n".join(lines[heading.body_line : starts[index + 1]]).strip()
        if heading.level == QUESTION_LEVEL:
            body, fragment = _ANSWER.sub("", body), ""
        has_children = index + 1 < len(headings) and headings[index + 1].level > heading.level
        if body or not has_children:
            yield Section(body or heading.text, ": ".join(filter(None, shown)), _slug(heading.text), fragment)


def _slug(heading: str) -> str:
    return "-".join(re.findall(r"\w+", heading.lower()))[:60]
