"""Which lines of its briefing an LLM's reply rests on.

It goes by shared words. Asking the model to number its sources fails with small models, and would put marks
into the caller's text.
"""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from fieldwalk.values import Citation
from runtime.reply.llm.declining import admits, without_thoughts
from runtime.reply.reserved.values import exact_values, names
from runtime.understand.sentences import sentence_spans
from vault.terms import terms

_WHOLE_QUOTE = 200
_SHARE = 0.4
_FILLERS = frozenset(
    terms("yes sure okay thanks please hello good great help know need let like also every since time")
    + terms("mentioned said")
)
_VERDICT = re.compile(r"\W*(?:yes|no|\d+|one|two|three|four|five|six|seven|eight|nine|ten)\W*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Source:
    """`marked` are its names and exact values, which a reply is unlikely to share by chance."""

    citation: Citation
    words: frozenset[str]
    marked: frozenset[str]
    weighed: bool


def rests_on(
    reply: str, asked: str, lines: Sequence[Citation], evidence: Sequence[Citation]
) -> tuple[Citation, ...]:
    """In the briefing's order. `evidence` is what the walk would have cited, which wins ties."""
    reply, question = without_thoughts(reply), _words(asked)
    sources = _sources(lines, evidence)
    used: list[_Source] = []
    for sentence in _sentences(reply):
        if not admits(sentence.partition(", but ")[0]):
            used += _cover(_words(sentence), question, sources, used)
    if not used:
        return tuple(evidence) if _VERDICT.fullmatch(reply) else ()
    if any(source.weighed for source in used):
        unmet = question.difference(*(source.words for source in used))
        used += [source for source in sources if source.weighed and source.words & unmet]
    return tuple(source.citation for source in sources if source in used)


def _cover(
    said: Set[str], question: Set[str], sources: Sequence[_Source], used: Sequence[_Source]
) -> list[_Source]:
    """The fewest further sources that account for what a sentence adds to the question."""
    added = (said - question) or said
    left = set(added).difference(*(source.words for source in used))
    likely = [source for source in reversed(sources) if _supports(source, said, added, question)]
    chosen = []
    while likely := [source for source in likely if source.words & left]:
        chosen.append(max(likely, key=lambda s: (len(s.words & left), s.weighed, len(s.words & question))))
        left -= chosen[-1].words
    return chosen


def _supports(source: _Source, said: Set[str], added: Set[str], question: Set[str]) -> bool:
    """One shared word proves little. A second does, if they are much of either text or one is a name."""
    shared, marked = source.words & {*said, *question}, bool(source.marked & added)
    if added <= source.words and (marked or source.weighed or source.words & question):
        return True
    return len(shared) > 1 and (marked or len(shared) >= _SHARE * min(len(source.words), len(said) + 3))


def _sources(lines: Sequence[Citation], evidence: Sequence[Citation]) -> list[_Source]:
    """Evidence stands in for the line that holds it, since it is the narrower quote."""
    cited = {each.memory_id for each in evidence}
    found = []
    for line in lines:
        whole = len(line.quote) <= _WHOLE_QUOTE and line.memory_id not in cited
        for quote in [line.quote] if whole else _sentences(line.quote):
            held = [
                e
                for e in evidence
                if e.memory_id == line.memory_id and (e.quote in quote or quote in e.quote)
            ]
            found += held or [replace(line, quote=quote)]
    return [_source(each, each in evidence) for each in dict.fromkeys([*found, *evidence])]


def _source(citation: Citation, weighed: bool) -> _Source:
    quote = citation.quote
    marked = terms(" ".join([*names(quote), *exact_values(quote)]))
    return _Source(citation, _words(quote), frozenset(marked), weighed)


def _sentences(text: str) -> list[str]:
    return [text[slice(*span)] for span in sentence_spans(text)]


def _words(text: str) -> frozenset[str]:
    return frozenset(terms(text)) - _FILLERS
