"""How passages are scored for a field.

Scores are on a fixed scale, not relative to the store. So they mean the same with three memories as with
a million, and hits from different spaces can be merged.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from vault.field import Field
from vault.index.dense import DenseIndex, Mask, Rows, best
from vault.index.keywords import KeywordIndex
from vault.index.rows import RowTable
from vault.index.subjects import subject_key
from vault.terms import terms

Scores = NDArray[np.float64]

SHORTLIST = 48
_DAY = 86_400


@dataclass(frozen=True)
class Weights:
    """`nearby` is how much a term counts in the passage itself, the two before it and the two after it."""

    dense: float = 4.5
    keywords: float = 3.0
    nearby: tuple[float, ...] = (1.0, 0.7, 0.5, 0.4, 0.4)
    reply: float = 0.25
    reply_from: float = 2.5
    carry_on: float = 0.15
    thread: float = 0.5
    dated: float = 0.3
    mention: float = 1.0
    subject: float = 2.5
    speaker: float = 2.7
    period: float = 3.4
    time: float = 1.6
    length: float = 0.8
    assistant: float = -6.0


WEIGHTS = Weights()


@dataclass(frozen=True)
class Ranked:
    """Rows, best first. `name` indexes the field's names, or is -1."""

    rows: Rows
    scores: Scores
    closeness: Scores
    name: Rows


class Ranking:
    """One field against one vault: a shortlist from each index, then one score for all on it."""

    def __init__(
        self,
        field: Field,
        speakers: Sequence[int],
        table: RowTable,
        dense: DenseIndex,
        keywords: KeywordIndex,
    ) -> None:
        self._field, self._speakers = field, speakers
        self._table, self._dense, self._keywords = table, dense, keywords
        live = table.live[: table.count]
        self.allowed: Mask = live if field.period else live & ~table.folded[: table.count]
        self._matches = self._term_matches()

    def rank(self, nearest: Rows, count: int) -> Ranked:
        """`nearest` is the dense index's shortlist among `allowed`."""
        named, name_scores, which = self._named()
        seeds = [nearest, *self._shortlists(count), best(named, name_scores, count)]
        leading = np.concatenate([rows[: count // 3] for rows in seeds])
        rows = np.unique(np.concatenate([*seeds, self._table.next[leading], self._table.previous[leading]]))
        rows = rows[rows >= 0]
        rows = rows[self.allowed[rows]]
        keywords = self._keyword_scores(rows)
        closeness = self._closeness(rows, keywords)
        match = WEIGHTS.dense * closeness + WEIGHTS.keywords * keywords
        scores = (
            match + self._context(rows, match) + self._preference(rows) + _lookup(named, name_scores, rows)
        )
        order = np.lexsort((-rows, -scores))
        name = _lookup(named, which + 1, rows).astype(np.int64) - 1
        return Ranked(rows[order], scores[order], closeness[order], name[order])

    def _term_matches(self) -> list[tuple[Rows, Scores]]:
        """Each term's rows and what it adds there. Long questions are damped, so that they do not drown the vector."""
        index = self._keywords
        known = [
            (term, weight * index.rarity(n))
            for term, weight in self._field.terms
            if (n := index.frequency(term))
        ]
        damping = math.sqrt(max(sum(weight for _, weight in known), 0.5))
        matches = [(index.matches(term, self._table.length), weight / damping) for term, weight in known]
        return [(rows, strength * weight) for (rows, strength), weight in matches]

    def _shortlists(self, count: int) -> list[Rows]:
        """The best by keyword; and where the field favours few rows, the best of those by either index."""
        total = np.zeros(self._table.count)
        for rows, scores in self._matches:
            total[rows] += scores
        matching = np.flatnonzero((total > 0) & self.allowed)
        shortlists = [best(matching, total[matching], count)]
        favoured = self._favoured()
        if 3 * np.count_nonzero(favoured) < 2 * np.count_nonzero(self.allowed):
            matching = matching[favoured[matching]]
            shortlists.append(best(matching, total[matching], count))
            shortlists += self._dense.nearest(
                [self._field.F], count, favoured & self._table.embedded[: self._table.count]
            )
        return shortlists

    def _favoured(self) -> Mask:
        every = slice(self._table.count)
        favoured = self.allowed & (self._table.assistant[every] == self._field.about_assistant)
        if self._speakers:
            favoured &= self._by_speaker(every)
        if self._field.period:
            favoured &= self._in_period(every, self._field.period)
        return favoured

    def _named(self) -> tuple[Rows, Scores, Rows]:
        """The rows that hold one of the field's names, the best score that a name gives each, and which name."""
        found = [(np.zeros(0, np.int64), np.zeros(0), np.zeros(0, np.int64))]
        for number, (name, weight) in enumerate(self._field.names):
            postings = sorted((self._keywords.rows(term) for term in set(terms(name))), key=len) or [
                found[0][0]
            ]
            holding = reduce(lambda few, many: few[_lookup(many, None, few) > 0], postings)
            about = self._keywords.rows(subject_key(name))
            mention = WEIGHTS.mention * self._keywords.rarity(len(holding))
            subject = (
                WEIGHTS.subject
                * self._keywords.rarity(len(about))
                * self._keywords.rarity(len(holding)) ** 0.5
            )
            for rows, score in ((holding, mention), (about, mention + subject)):
                found.append((rows, np.full(len(rows), weight * score), np.full(len(rows), number)))
        rows, scores, which = (np.concatenate(column) for column in zip(*found, strict=True))
        order = np.lexsort((-scores, rows))
        first = order[np.diff(rows[order], prepend=-1) > 0]
        return rows[first], scores[first], which[first]

    def _keyword_scores(self, rows: Rows) -> Scores:
        """A term counts once: where it is strongest, in the passage or, for less, in its neighbours."""
        before, after = self._table.previous[rows], self._table.next[rows]
        nearby = np.stack([rows, before, self._table.previous[before], after, self._table.next[after]])
        shares = np.array(WEIGHTS.nearby)[:, None]
        total = np.zeros(len(rows))
        strengths = np.zeros(self._table.count + 1)
        for holding, scores in self._matches:
            strengths[holding] = scores
            total += (strengths[nearby] * shares).max(axis=0)
            strengths[holding] = 0
        return total

    def _closeness(self, rows: Rows, keywords: Scores) -> Scores:
        """A passage without a vector is taken to be as close as its keywords suggest."""
        scale = self._field.scale
        measured = (self._dense.cosines(self._field.F, rows).astype(np.float64) - scale.floor) / scale.span
        return np.where(self._table.embedded[rows], measured, np.minimum(0.3 + 0.5 * keywords, 1.0))

    def _context(self, rows: Rows, match: Scores) -> Scores:
        """A reply gains from the question that it answers, and every passage from the best of its thread."""
        table, before = self._table, self._table.previous[rows]
        replies = table.asks[before] & (table.speaker[before] != table.speaker[rows])
        question = np.maximum(_lookup(rows, match, before) - WEIGHTS.reply_from, 0)
        earlier = table.previous[before]
        own_last = (table.speaker[earlier] == table.speaker[rows]) * np.maximum(
            _lookup(rows, match, earlier) - WEIGHTS.reply_from, 0
        )
        threads, thread_of = np.unique(table.thread[rows], return_inverse=True)
        peaks = np.full(len(threads), -np.inf)
        np.maximum.at(peaks, thread_of, match)
        context: Scores = (
            WEIGHTS.reply * replies * question
            + WEIGHTS.carry_on * own_last
            + WEIGHTS.thread * peaks[thread_of]
        )
        return context

    def _preference(self, rows: Rows) -> Scores:
        field, table = self._field, self._table
        scores: Scores = WEIGHTS.length * np.log((1 + np.clip(table.length[rows], 2, 24)) / 25)
        scores += (
            WEIGHTS.speaker * self._by_speaker(rows) + WEIGHTS.time * field.wants_time * table.timed[rows]
        )
        scores += WEIGHTS.dated * table.timed[rows]
        if field.period:
            scores += WEIGHTS.period * self._in_period(rows, field.period)
        if not field.about_assistant:
            scores += WEIGHTS.assistant * table.assistant[rows]
        return scores

    def _by_speaker(self, rows: Rows | slice) -> Mask:
        speakers = self._table.speaker[rows]
        return reduce(
            np.logical_or, (speakers == each for each in self._speakers), np.zeros(len(speakers), np.bool_)
        )

    def _in_period(self, rows: Rows | slice, period: tuple[float, float]) -> Mask:
        return np.asarray(said_in(self._table.at[rows], period))


def said_in(at: Scores | float, period: tuple[float, float]) -> Mask | bool:
    """Whether what was said at this time may be about the period: people tell of things up to a week later."""
    return (at >= period[0] - _DAY) & (at < period[1] + 7 * _DAY)


def _lookup(keys: Rows, values: NDArray[np.number] | None, wanted: NDArray[np.integer]) -> Scores:
    """The value (or 1) of each wanted key among the sorted `keys`; 0 where it is not one."""
    if not len(keys):
        return np.zeros(len(wanted))
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, 1.0 if values is None else values[places], 0.0)
