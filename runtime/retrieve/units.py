"""The unit that an author wrote: a paragraph, a list or code with its introduction, rows, a FAQ's answer."""

from collections.abc import Iterator, Sequence

from runtime.retrieve.blocks import Block, blocks
from runtime.understand.sentences import sentence_spans
from vault.field import Span
from vault.records import Memory

UNIT_CHARS = 1500
QUESTION_MARKS = ("?", "？", "؟")


class Outline:
    """A memory's blocks and units, found once."""

    def __init__(self, memory: Memory) -> None:
        self._text = text = memory.text
        self.blocks = found = blocks(text)
        is_answer = found and faq_question(memory) and len(text) <= UNIT_CHARS
        self.units = [found] if is_answer else _units(found, text)

    def around(self, start: int, end: int) -> Span:
        touched = [
            unit for unit in self.units if unit[0].start < max(end, start + 1) and start < unit[-1].end
        ]
        if not touched:
            return start, end
        held = [block for unit in touched for block in unit]
        low, high = held[0].start, held[-1].end
        start, end = max(start, low), min(end, high)
        if high - low <= UNIT_CHARS:
            return low, high
        for pieces in (_whole, _lines, _sentences):
            if window := _window(list(pieces(held, self._text)), start, end):
                return window
        return start, end


def unit_around(memory: Memory, start: int, end: int) -> Span:
    """The span of the unit that holds `memory.text[start:end]`, or of as much of it as fits `UNIT_CHARS`."""
    return Outline(memory).around(start, end)


def passage_around(memory: Memory, start: int, end: int) -> Span:
    """The unit with its neighbours, as far as `UNIT_CHARS` goes.

    An explanation or a procedure often runs over several. A row stays alone: the next is about another thing.
    """
    outline = Outline(memory)
    low, high = outline.around(start, end)
    if any(block.kind == "row" and low <= block.start < high for block in outline.blocks):
        return low, high
    spans = [(unit[0].start, unit[-1].end) for unit in _grouped(outline.blocks, memory.text)]
    before = [first for first, last in spans if last <= low]
    after = [last for first, last in reversed(spans) if first >= high]
    while True:
        size = high - low
        if after and after[-1] - low <= UNIT_CHARS:
            high = after.pop()
        if before and high - before[-1] <= UNIT_CHARS:
            low = before.pop()
        if high - low == size:
            return low, high


def faq_question(memory: Memory) -> str | None:
    """The question that the whole memory answers, if it is an entry of a FAQ."""
    if memory.role != "document":
        return None
    if isinstance(question := memory.metadata.get("question"), str):
        return question
    title = memory.title or ""
    return title.rpartition(": ")[2] if title.endswith(QUESTION_MARKS) else None


def unit_spans(text: str) -> list[Span]:
    """Every unit of a text, whatever its length."""
    return [(unit[0].start, unit[-1].end) for unit in _units(blocks(text), text)]


def _grouped(found: Sequence[Block], text: str) -> list[list[Block]]:
    units: list[list[Block]] = []
    for block in found:
        if units and _belongs(block, units[-1], text):
            units[-1].append(block)
        else:
            units.append([block])
    return units


def _units(found: Sequence[Block], text: str) -> list[list[Block]]:
    """Steps are often written as a line and its code, again and again."""
    joined: list[list[Block]] = []
    for unit in _grouped(found, text):
        steps = joined and _is_step(joined[-1]) and _is_step(unit)
        if steps and unit[-1].end - joined[-1][0].start <= UNIT_CHARS:
            joined[-1] += unit
        else:
            joined.append(unit)
    return joined


def _belongs(block: Block, unit: Sequence[Block], text: str) -> bool:
    last = unit[-1]
    if block.kind == "row":  # it names its own columns, and needs its neighbours only under an introduction
        return _introduces(last, text) or (last.kind == "row" and len(unit) > 1)
    if block.kind != "prose":
        return last.kind != "row"
    return block.indent > unit[0].indent or _introduces(last, text)


def _introduces(block: Block, text: str) -> bool:
    ending = text[max(block.start, block.end - 4) : block.end].rstrip("*_")
    return block.kind == "prose" and ending.endswith((":", "：", *QUESTION_MARKS))


def _is_step(unit: Sequence[Block]) -> bool:
    return unit[-1].kind == "code"


def _window(pieces: Sequence[Span], start: int, end: int) -> Span | None:
    """Whole pieces around the span: from the unit's first where that reaches, and else the span's own."""
    inside = [n for n, (low, high) in enumerate(pieces) if low < max(end, start + 1) and start < high]
    if not inside or pieces[inside[-1]][1] - pieces[inside[0]][0] > UNIT_CHARS:
        return None
    first, last = inside[0], inside[-1]
    if pieces[last][1] - pieces[0][0] <= UNIT_CHARS:
        first = 0
    while last + 1 < len(pieces) and pieces[last + 1][1] - pieces[first][0] <= UNIT_CHARS:
        last += 1
    while first and pieces[last][1] - pieces[first - 1][0] <= UNIT_CHARS:
        first -= 1
    return pieces[first][0], pieces[last][1]


def _whole(held: Sequence[Block], text: str) -> Iterator[Span]:
    """Blocks, but for those that could never be shown whole."""
    for block in held:
        too_long = block.end - block.start > UNIT_CHARS
        yield from _lines([block], text) if too_long else [(block.start, block.end)]


def _lines(held: Sequence[Block], text: str) -> Iterator[Span]:
    """A paragraph's lines break anywhere, so it gives its sentences."""
    for block in held:
        if block.kind == "prose":
            yield from _sentences([block], text)
            continue
        at = block.start
        for line in text[block.start : block.end].split("\n"):
            if line.strip():
                yield at, at + len(line)
            at += len(line) + 1


def _sentences(held: Sequence[Block], text: str) -> Iterator[Span]:
    for block in held:
        for low, high in sentence_spans(text[block.start : block.end]):
            yield block.start + low, block.start + high
