"""Cutting a short, verbatim snippet out of a sentence without splitting a value.

A short sentence is its own snippet. A long one is cut around the question's words and the nearest value, or
around a fact's target. A long target is ignored, since it would drag filler in.
"""

import re
from collections.abc import Sequence

from runtime.reply.reserved.values import count_tokens, exact_values, value_spans
from vault.field import Span
from vault.terms import terms

WHOLE_WORDS = 20  # a sentence up to this long is not worth cutting
MARGIN_WORDS = 3
REACH_WORDS = 14  # how far from the question's words a value is still taken to be the answer
TARGET_TOKENS = 48
GAP = " … "

# A correction often repeats the value that it takes back.
_RETRACTED = re.compile(
    r"(?:\b(?:not|instead of|rather than|no longer|used to be|formerly|previously|replac(?:es|ing))|n['’]t"
    r"|\b(?:changed?|moved|switched|updated|renamed|went)\b[^.;]{0,40}?\bfrom|\(was|(?<=,) was)\s+$",
    re.IGNORECASE,
)


def usable_targets(targets: Sequence[str]) -> list[str]:
    """A target too long to be a value says nothing about where to cut, and would drag filler in."""
    return [target for target in targets if count_tokens(target) <= TARGET_TOKENS]


def cut(text: str, asked: frozenset[str], targets: Sequence[str], budget: int) -> str:
    """The part of `text` around the `asked` terms and the targets, within `budget` tokens. May be empty."""
    pinned = [(at, at + len(target)) for target in targets if (at := text.find(target)) >= 0]
    values = value_spans(text)
    words = _words(text, values + pinned)
    if not words:
        return ""
    keep = _overlapping(words, pinned)
    anchors = [i for i, (start, end) in enumerate(words) if asked.intersection(terms(text[start:end]))]
    centre = _densest(anchors) or keep[:1] or [0]
    keep = keep or _nearest(_overlapping(words, values), centre)
    for first, last in _windows([text[start:end] for start, end in words], centre, keep):
        snippet = _without_retracted(text[words[first][0] : words[last][1]])
        if count_tokens(snippet) <= budget:
            return snippet
    return ""


def _words(text: str, whole: Sequence[Span]) -> list[Span]:
    """Spans between which a cut may fall: words, with each of `whole` fused into one."""
    fused: list[Span] = []
    for start, end in sorted([*(word.span() for word in re.finditer(r"\S+", text)), *whole]):
        if fused and start < fused[-1][1]:
            fused[-1] = (fused[-1][0], max(end, fused[-1][1]))
        else:
            fused.append((start, end))
    return fused


def _overlapping(words: Sequence[Span], spans: Sequence[Span]) -> list[int]:
    return [i for i, (start, end) in enumerate(words) if any(a < end and start < b for a, b in spans)]


def _densest(anchors: Sequence[int]) -> list[int]:
    runs = (
        [a for a in anchors[i : i + REACH_WORDS] if a - first <= REACH_WORDS]
        for i, first in enumerate(anchors)
    )
    return max(runs, key=len, default=[])


def _nearest(values: Sequence[int], centre: Sequence[int]) -> list[int]:
    """The values among the question's words and the first one after them; failing that, the one before."""
    among = [i for i in values if centre[0] <= i <= centre[-1]]
    after = [i for i in values if 0 < i - centre[-1] <= REACH_WORDS]
    before = [i for i in values if 0 < centre[0] - i <= REACH_WORDS]
    return among + (after[:1] or before[-1:])


def _windows(words: Sequence[str], centre: Sequence[int], keep: Sequence[int]) -> list[Span]:
    """Candidate windows as (first word, last word), widest first."""
    near = [i for i in centre if not keep or keep[0] - 2 * REACH_WORDS <= i <= keep[-1] + 2 * REACH_WORDS]
    core = sorted([*near, *keep])
    tail = MARGIN_WORDS if keep and keep[-1] == core[-1] else REACH_WORDS // 2
    windows = [(0, len(words) - 1)] if len(words) <= WHOLE_WORDS else []
    windows.append((max(core[0] - MARGIN_WORDS, 0), _clause_end(words, core[-1], tail)))
    if keep:
        windows += [(max(keep[-1] - MARGIN_WORDS, 0), keep[-1]), (keep[-1], keep[-1])]
    return windows


def _clause_end(words: Sequence[str], start: int, most: int) -> int:
    """A few words on, or to the next punctuation, so that a number keeps its unit."""
    last = min(start + most, len(words) - 1)
    return next((i for i in range(start, last) if words[i][-1] in ",;.!?"), last)


def _without_retracted(snippet: str) -> str:
    pieces, start = [], 0
    for value_start, value_end in value_spans(snippet):
        if cue := _RETRACTED.search(snippet, start, value_start):
            pieces.append(snippet[start : cue.start()])
            start = value_end
    if not pieces:
        return snippet.strip().rstrip(",;")
    kept = GAP.join(filter(None, (piece.strip(" ,;.()") for piece in [*pieces, snippet[start:]])))
    return kept if exact_values(kept) else ""
