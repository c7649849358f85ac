"""Weighs hits as answers to a question. The costly models see only the few that are close."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from runtime.field.scale import scale_of
from runtime.models import Models
from runtime.shelf import Shelf
from runtime.stopwatch import Stopwatch
from runtime.support.aboutness import in_own_voice, is_about
from runtime.support.candidate import Candidate
from runtime.support.coverage import Coverage
from runtime.support.excerpts import Excerpt, Sentence, excerpts_of, is_long, sentences_of
from runtime.support.reading import Answer, Page
from runtime.understand.kinds import implies, members
from runtime.understand.phrasing import is_english
from runtime.understand.question import Question
from runtime.understand.vocabulary import Vocabulary
from vault.field import Hit
from vault.index.subjects import subject_key, subject_keys
from vault.weights import WEIGHTS

CLOSE = 3.0
ASKED = 6.0  # taken off a recall score for the part of a match that lies in a message's own questions
MOST_EXCERPTS = 6
UNCONVINCED = -3.0  # a cross-encoder's logit
SECOND_LOOK = 12
_CONVERSATION = 100
_READ_AS_ONE = 4


class Judge:
    """Lives for one turn, and remembers what the models said, so that gate and walk pay once."""

    def __init__(
        self, models: Models, shelf: Shelf, vocabulary: Vocabulary, top_k: int, stopwatch: Stopwatch
    ) -> None:
        self.vocabulary = vocabulary
        self._models, self._shelf, self._top_k, self._stopwatch = models, shelf, top_k, stopwatch
        self._embed = cache(models.embedder.embed_query)
        self._sentences: dict[tuple[object, ...], list[Sentence]] = {}
        self._weighed: dict[tuple[object, ...], list[Candidate]] = {}
        self._scores: dict[tuple[str, str], float] = {}
        self._answers: dict[Candidate, Answer | None] = {}

    def weigh(self, question: Question, hits: Sequence[Hit]) -> list[Candidate]:
        """The hits that come close to the best, as candidates, strongest first."""
        key = (question, *hits[: self._top_k])
        if key not in self._weighed:
            found = self._shortlist(question, _places(question, hits[: self._top_k]))
            self._weighed[key] = sorted(found, key=lambda each: -each.strength)
        return self._weighed[key]

    def scrutinise(
        self, question: Question, hits: Sequence[Hit], found: Sequence[Candidate]
    ) -> list[Candidate]:
        """The candidates as the cross-encoder sees them, and more of long messages if none convinces."""
        found = self._reranked(question, found)
        if found and found[0].reranked and found[0].relevance < UNCONVINCED:
            more = self._second_look(question, _places(question, hits[: self._top_k]), found)
            return self._reranked(question, [*found, *more])
        return found

    def weigh_bridged(
        self, question: Question, reached: Sequence[tuple[Hit, tuple[Sentence, ...]]]
    ) -> list[Candidate]:
        """Each hit with the sentences through which the walk reached it. They vouch for whom it is about."""
        coverage, found = Coverage(question, self.vocabulary), []
        for hit, bridge in reached:
            if _usable(question, hit):
                for excerpt in islice(self._excerpts(hit, coverage), 1):
                    bridged = replace(excerpt, bridge=bridge)
                    found.append(replace(self._candidate(question, bridged, coverage), about=True))
        return found

    def sentences(self, hit: Hit) -> list[Sentence]:
        key = (hit.space, hit.memory.id, hit.spans)
        if key not in self._sentences:
            self._sentences[key] = sentences_of(hit.memory, hit.spans)
        return self._sentences[key]

    def _reranked(self, question: Question, candidates: Sequence[Candidate]) -> list[Candidate]:
        reranker = self._models.reranker
        if reranker is None:
            return sorted(candidates, key=lambda each: -each.strength)
        pairs = {
            each: (_wording(question, each), each.excerpt.text)
            for each in candidates
            if _readable(question, each)
        }
        new = sorted(set(pairs.values()) - self._scores.keys(), key=lambda pair: -len(pair[1]))
        with self._stopwatch.stage("rerank"):
            self._scores.update(zip(new, reranker.score(new), strict=True))
        scored = [
            replace(each, relevance=self._scores[pairs[each]], reranked=True) if each in pairs else each
            for each in candidates
        ]
        return sorted(scored, key=lambda each: -each.strength)

    def read(self, question: Question, candidates: Sequence[Candidate]) -> list[Answer | None]:
        """None where there is no reader, no short answer to find, or text that the reader cannot read."""
        reader = self._models.reader
        if reader and question.kind not in ("yes_no", "overview"):
            new = [each for each in candidates if each not in self._answers and _readable(question, each)]
            pages = [Page(question, each.excerpt) for each in new]
            with self._stopwatch.stage("read"):
                readings = reader.read([(question.wording, page.text, page.open) for page in pages])
            for candidate, page, found in zip(new, pages, readings, strict=True):
                self._answers[candidate] = (
                    page.answer(found.start, found.end, found.margin) if found else None
                )
        return [self._answers.get(each) for each in candidates]

    def _shortlist(self, question: Question, hits: Sequence[Hit]) -> list[Candidate]:
        """A long passage that the question's words do not settle gives several excerpts."""
        coverage = Coverage(question, self.vocabulary)
        most, reach = (2 * MOST_EXCERPTS, 1.5 * CLOSE) if question.several else (MOST_EXCERPTS, CLOSE)
        found: list[Candidate] = []
        for hit in hits:
            own = [each.recall for each in found if each.about and (each.coverage or not each.note)]
            far = own and (len(found) >= most or _impartial_score(question, hit) < max(own) - reach)
            named = hit.name in question.titles and all(each.excerpt.hit.name != hit.name for each in found)
            if not _usable(question, hit) or (far and not named):
                continue
            for excerpt in islice(self._excerpts(hit, coverage), 1 if len(own) > 1 else 3):
                candidate = self._candidate(question, excerpt, coverage)
                if candidate.about or sum(not each.about for each in found) < 2:
                    found.append(candidate)
                if candidate.coverage > 0.7 or hit.spans[0][1] - hit.spans[0][0] < 450:
                    break
        return found

    def _second_look(
        self, question: Question, hits: Sequence[Hit], found: Sequence[Candidate]
    ) -> Iterator[Candidate]:
        """Further places in long messages, where one common word can outrank a paraphrase."""
        coverage, seen = Coverage(question, self.vocabulary), {_place(each.excerpt.hit) for each in found}
        unseen = (
            hit for hit in hits if is_long(hit.memory) and _place(hit) not in seen and _usable(question, hit)
        )
        for hit in islice(unseen, SECOND_LOOK):
            for excerpt in islice(self._excerpts(hit, coverage), 1):
                yield self._candidate(question, excerpt, coverage)

    def _translated(self, question: Question, excerpt: Excerpt) -> float:
        """Across languages words cannot meet, but a multilingual embedder's vectors can: closeness
        to the question alone."""
        embedder, vector = self._models.embedder, excerpt.hit.vector
        if not embedder.multilingual or vector is None or (question.english and is_english(excerpt.text)):
            return 0.0
        with self._stopwatch.stage("embed"):
            cosine, scale = float((self._embed(question.wording) * vector).sum()), scale_of(embedder)
        return min((cosine - scale.floor) / scale.span, 1.0) - 0.2

    def _excerpts(self, hit: Hit, coverage: Coverage) -> Iterator[Excerpt]:
        """A request is no evidence for itself, when it is made again."""
        sentences = [each for each in self.sentences(hit) if not coverage.repeats(each.within)]
        return excerpts_of(hit, sentences, coverage, self._shelf.vault_of(hit.memory))

    def _candidate(self, question: Question, excerpt: Excerpt, coverage: Coverage) -> Candidate:
        key = excerpt.key
        unsaid = (term for term in question.terms if term not in excerpt.terms)
        if kinds := [term for term in unsaid if members(term) & key.terms or implies(key.text, term)]:
            excerpt = replace(excerpt, gloss=", ".join(map(question.word_for, kinds)))
        share = coverage.share(excerpt.terms)
        asked = frozenset[str]().union(*(each.terms for each in self.sentences(excerpt.hit) if each.asks))
        return Candidate(
            excerpt,
            coverage=share,
            about=is_about(question, excerpt, coverage.wanted),
            note=excerpt.is_brief
            and (excerpt.hit.memory.speaker is None or self.vocabulary.size < _CONVERSATION),
            recall=_impartial_score(question, excerpt.hit)
            - ASKED * (coverage.share(asked | excerpt.terms) - share),
            relevance=14 * max(share, self._translated(question, excerpt)) - 8,
        )


def is_subject(hit: Hit, name: str) -> bool:
    """Whether the hit is titled with the name, or opens with it."""
    return subject_key(name) in subject_keys(hit.memory)


def _places(question: Question, hits: Sequence[Hit]) -> list[Hit]:
    """Best first, with each passage of a long message as a hit of its own."""
    places = (
        each
        for hit in hits
        for each in (hit.apart() if is_long(hit.memory) and len(hit.spans) > _READ_AS_ONE else [hit])
    )
    return sorted(places, key=lambda hit: -_impartial_score(question, hit))


def _place(hit: Hit) -> object:
    return hit.memory.id, hit.spans


def _usable(question: Question, hit: Hit) -> bool:
    return question.about_assistant or hit.memory.role != "assistant"


def _impartial_score(question: Question, hit: Hit) -> float:
    return hit.score - WEIGHTS.speaker * (hit.memory.speaker in question.speakers)


def _wording(question: Question, candidate: Candidate) -> str:
    """Where others speak of the person, the question keeps the name; elsewhere it says "I", as the
    text does."""
    spoken_of = candidate.about and not in_own_voice(question, candidate.excerpt)
    return question.wording if spoken_of else question.first_person


def _readable(question: Question, candidate: Candidate) -> bool:
    return question.english and is_english(candidate.excerpt.text)
