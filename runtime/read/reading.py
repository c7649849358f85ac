"""Reading one question's excerpts, with whichever reader can."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from runtime.field.scale import scale_of
from runtime.read.documents import from_faq, with_passages
from runtime.read.excerpts import Excerpts
from runtime.read.finding import Finding, as_cited
from runtime.read.learned import LearnedReading
from runtime.read.plain import PlainReading, relevance_by_words
from runtime.retrieve.coverage import Coverage
from runtime.retrieve.gate import Reason
from runtime.retrieve.searcher import Searcher
from runtime.retrieve.statements import Statement
from runtime.retrieve.walk.trail import Trail
from runtime.understand.cues import is_correction
from runtime.understand.phrasing import is_english
from runtime.understand.reference import open_pronoun
from runtime.understand.turn_inputs import TurnInputs
from vault.terms import STOP_WORDS, fold, words

_ON_THE_SUBJECT = 0.6


def read(trail: Trail, excerpts: Excerpts, searcher: Searcher, inputs: TurnInputs) -> Finding:
    question, strictness = trail.steps[0].field.question, inputs.config.gate_strictness
    if not any(each.evidence for each in excerpts.lines):
        return Finding(question, 0.0, "no_grounds")
    coverage = Coverage(question, searcher.vocabulary)
    bridges = {each.hit.memory.id: each.bridge for each in reversed(trail.candidates) if each.bridge}
    plain = PlainReading(
        inputs.models, question, strictness, inputs.at, coverage, bridges, _closeness(trail, inputs)
    )
    best = max(excerpts.lines, key=lambda each: each.worth)
    reader = inputs.models.trained
    if reader is None or not (question.english and is_english(best.text)):
        found = plain.find(excerpts)
    else:
        fit = max((each.score for each in excerpts.passages), default=0.0)
        found = LearnedReading(reader, question, strictness, inputs.at, coverage, fit).find(excerpts)
        # Keywords, or not English after all; or an operator's fact, which is filed under what it answers.
        if found.reason and (STOP_WORDS.isdisjoint(words(question.asked)) or best.memory.role == "fact"):
            found = plain.find(excerpts)
    found = from_faq(found, excerpts)
    if found.reason:
        return replace(found, reason=_why_not(found, excerpts, coverage))
    evidence = as_cited([*found.evidence, *_ties(found, excerpts, bridges, coverage)])
    found = with_passages(replace(found, evidence=evidence), excerpts)
    return replace(found, unquoted=tuple(_unquoted(found.evidence, excerpts, coverage)))


def _unquoted(evidence: Sequence[Statement], excerpts: Excerpts, coverage: Coverage) -> Iterator[Statement]:
    """Best first, and none that the evidence may have replaced."""
    newest = max(each.memory.at for each in evidence)
    for excerpt in sorted(excerpts.lines, key=lambda each: -each.worth):
        memory = excerpt.memory
        cited = [each for each in evidence if each.memory.id == memory.id]
        if cited or memory.role == "fact" or memory.at > newest:
            score = relevance_by_words(coverage.share(excerpt.terms))
            others = (
                each for each in excerpt.evidence if not any(c.start <= each.start < c.end for c in cited)
            )
            yield from (replace(each, score=score) for each in others)


def _ties(
    found: Finding, excerpts: Excerpts, bridges: Mapping[str, Sequence[Statement]], coverage: Coverage
) -> Iterator[Statement]:
    """What connects a lone answer to the question: the way that the walk came, or whom "she" means."""
    if len(found.evidence) != 1 or is_correction(found.evidence[0].text):
        return
    cited = found.evidence[0]
    replaced = {old.memory.id for old, _ in found.superseded}
    sentences = [each for excerpt in excerpts.lines for each in excerpt.evidence]
    place = next(
        (
            n
            for n, each in enumerate(sentences)
            if (each.memory.id, each.start) == (cited.memory.id, cited.start)
        ),
        0,
    )
    before = sentences[place - 1 : place] if place and open_pronoun(cited.text) else []
    for each in (*before, *reversed(bridges.get(cited.memory.id, ()))):
        if each.memory.id not in replaced and coverage.share(cited.terms | each.terms) > coverage.share(
            cited.terms
        ):
            yield each


def _why_not(found: Finding, excerpts: Excerpts, coverage: Coverage) -> Reason:
    nearest = max(excerpts.lines, key=lambda each: coverage.share(each.terms))
    share, speaker, asked = coverage.share(nearest.terms), nearest.memory.speaker, found.question.speakers
    if share >= _ON_THE_SUBJECT and speaker and asked and fold(speaker) not in map(fold, asked):
        return "wrong_person"
    if found.reason == "no_grounds" or not share:
        return "no_grounds"
    return "wrong_kind" if share >= _ON_THE_SUBJECT else "no_support"


def _closeness(trail: Trail, inputs: TurnInputs) -> dict[str, float]:
    """Across languages words cannot meet, but a multilingual embedder's vectors can."""
    embedder, first = inputs.models.embedder, trail.steps[0]
    if not embedder.multilingual:
        return {}
    asked, scale = embedder.embed_query(first.field.question.text), scale_of(embedder)
    return {
        hit.memory.id: min((float((asked * hit.vector).sum()) - scale.floor) / scale.span, 1.0)
        for hit in first.hits
        if hit.vector is not None
    }
