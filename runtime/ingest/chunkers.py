"""Ways to cut a text into spans of a bounded number of tokens. Every word lands in a span."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from runtime.ingest.asides import asides
from runtime.understand.sentences import sentence_spans
from vault.field import Span

_LONG_CHUNKS = 2
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


@dataclass(frozen=True, slots=True)
class Ruler:
    """A text, where each of its tokens starts, and how many of them a chunk may hold and repeat."""

    text: str
    starts: Sequence[int]
    size: int
    overlap: int

    def fits(self, start: int, end: int) -> bool:
        return bisect_left(self.starts, end) - bisect_left(self.starts, start) <= self.size

    def trimmed(self, start: int, end: int) -> Iterator[Span]:
        """The span without the white space around it, unless that is all it holds."""
        part = self.text[start:end]
        if part and not part.isspace():
            yield end - len(part.lstrip()), start + len(part.rstrip())


def _windows(ruler: Ruler, start: int, end: int, overlap: int = 0) -> Iterator[Span]:
    token, stop = bisect_left(ruler.starts, start), bisect_left(ruler.starts, end)
    while token + ruler.size < stop:
        yield from ruler.trimmed(start, ruler.starts[token + ruler.size])
        token += ruler.size - overlap
        start = ruler.starts[token]
    yield from ruler.trimmed(start, end)


def _paragraphs(ruler: Ruler, start: int, end: int) -> Iterator[Span]:
    for gap in _BLANK_LINE.finditer(ruler.text, start, end):
        yield from ruler.trimmed(start, gap.start())
        start = gap.end()
    yield from ruler.trimmed(start, end)


def _sentences(ruler: Ruler, start: int, end: int) -> Iterator[Span]:
    """Cuts only where a sentence starts, so that list markers and the like stay in some span."""
    cuts = [start + first for first, _ in sentence_spans(ruler.text[start:end])[1:]]
    for first, last in zip([start, *cuts], [*cuts, end], strict=True):
        yield from _windows(ruler, first, last)


def _packed(ruler: Ruler, pieces: Sequence[Span]) -> list[Span]:
    chunks: list[Span] = []
    for start, end in pieces:
        if chunks and ruler.fits(chunks[-1][0], end):
            chunks[-1] = (chunks[-1][0], end)
        else:
            chunks.append((start, end))
    return chunks


def fixed_window(ruler: Ruler) -> list[Span]:
    return list(_windows(ruler, 0, len(ruler.text), ruler.overlap))


def sentence(ruler: Ruler) -> list[Span]:
    return list(_sentences(ruler, 0, len(ruler.text)))


def paragraph(ruler: Ruler) -> list[Span]:
    """One chunk a paragraph; a paragraph that is too long is cut between sentences."""
    paragraphs = _paragraphs(ruler, 0, len(ruler.text))
    return [chunk for span in paragraphs for chunk in _packed(ruler, _pieces(ruler, *span))]


def recursive(ruler: Ruler) -> list[Span]:
    """Chunks as full as whole paragraphs allow, else whole sentences, else tokens.

    In a long text an aside is a chunk of its own, or the vector of its surroundings would drown it.
    """
    chunks: list[Span] = []
    start = 0
    for aside in asides(ruler.text) if len(ruler.starts) > _LONG_CHUNKS * ruler.size else ():
        chunks += [*_filled(ruler, start, aside[0]), *_windows(ruler, *aside)]
        start = aside[1]
    return chunks + _filled(ruler, start, len(ruler.text))


def _filled(ruler: Ruler, start: int, end: int) -> list[Span]:
    paragraphs = _paragraphs(ruler, start, end)
    return _packed(ruler, [piece for span in paragraphs for piece in _pieces(ruler, *span)])


def _pieces(ruler: Ruler, start: int, end: int) -> list[Span]:
    return [(start, end)] if ruler.fits(start, end) else list(_sentences(ruler, start, end))


CHUNKERS: dict[str, Callable[[Ruler], list[Span]]] = {
    "fixed-window": fixed_window,
    "sentence": sentence,
    "paragraph": paragraph,
    "recursive": recursive,
}
