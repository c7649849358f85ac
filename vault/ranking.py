"""How passages are scored for a field.

Scores are on a fixed scale, not relative to the store. So they mean the same with three memories as with
a million, and hits from different spaces can be merged.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from vault import weights
from vault.field import Field
from vault.index.dense import DenseIndex, Scan
from vault.index.keywords import KeywordIndex
from vault.index.matches import TermMatches
from vault.index.picking import NO_ROWS, Mask, Rows, Scores, among, best, distinct, lookup
from vault.index.rows import RowTable
from vault.index.subjects import subject_key
from vault.terms import terms


@dataclass(frozen=True)
class Ranked:
    """Rows, best first. `name` indexes the field's names, or is -1."""

    rows: Rows
    scores: Scores
    closeness: Scores
    name: Rows


class HybridSearch:
    """One field against one vault: a shortlist from each index, then one score for all on it.

    `scan` is the dense index's pass over the allowed rows. It can rank again until the vault changes.
    """

    def __init__(
        self,
        field: Field,
        scan: Scan,
        speakers: Sequence[int],
        allowed: Mask,
        table: RowTable,
        dense: DenseIndex,
        keywords: KeywordIndex,
    ) -> None:
        self.scan = scan
        self._field, self._speakers, self._allowed = field, speakers, allowed
        self._table, self._dense, self._keywords = table, dense, keywords
        self._weights = weights.WEIGHTS
        self._matches = self._term_matches()
        self._mentions = self._name_matches()
        self._favoured = self._few_favoured()
        self._ranked: dict[int, Ranked] = {}

    def rank(self, count: int) -> Ranked:
        """From shortlists of `count` rows each."""
        if count not in self._ranked:
            self._ranked[count] = self._rank(count)
        return self._ranked[count]

    def _rank(self, count: int) -> Ranked:
        seeds = self._shortlists(count)
        leading = np.concatenate([rows[: count // 3] for rows in seeds])
        rows = np.concatenate([*seeds, self._table.next[leading], self._table.previous[leading]])
        rows = distinct(rows[rows >= 0])
        rows = rows[self._allowed[rows]]
        keywords = self._keyword_scores(rows)
        closeness = self._closeness(rows, keywords)
        match = self._weights.dense * closeness + self._weights.keywords * keywords
        named, name = self._name_scores(rows)
        scores = match + self._context(rows, match) + self._preference(rows) + named
        order = scores.argsort(kind="stable")[::-1]  # the later of equals wins
        return Ranked(rows[order], scores[order], closeness[order], name[order])

    def _term_matches(self) -> TermMatches:
        """Each term's rows and what it adds there. A long question is damped, or it drowns the vector."""
        index = self._keywords
        known = [(term, weight, n) for term, weight in self._field.terms if (n := index.frequency(term))]
        lengths = [n for _, _, n in known]
        worth = [weight * index.rarity(n) for _, weight, n in known]
        rows, scores = index.matches([term for term, _, _ in known], self._table.length)
        scores *= np.repeat(np.array(worth) / math.sqrt(max(sum(worth), 0.5)), lengths)
        return TermMatches(rows, scores, lengths, self._table.count)

    def _name_matches(self) -> list[tuple[Rows, float, int]]:
        """For each name, the rows that hold it and those about it, with what it adds there."""
        index, found = self._keywords, []
        for number, (name, weight) in enumerate(self._field.names):
            postings = sorted(map(index.rows, set(terms(name))), key=len) or [NO_ROWS]
            holding = reduce(lambda few, many: few[among(many, few)], postings)
            about = index.rows(subject_key(name))
            mention = self._weights.mention * index.rarity(len(holding))
            subject = self._weights.subject * index.rarity(len(about)) * index.rarity(len(holding)) ** 0.5
            found += [(holding, weight * mention, number), (about, weight * (mention + subject), number)]
        return [each for each in found if len(each[0])]

    def _shortlists(self, count: int) -> list[Rows]:
        """The best by vector, keyword and name; and where the field favours few rows, the best of those."""
        scan, favoured = self.scan, self._favoured
        shortlists = [self._dense.nearest(scan, count), self._matches.best(count, self._allowed)]
        if favoured is not None:
            shortlists += (self._dense.nearest(scan, count, favoured), self._matches.best(count, favoured))
        if self._mentions:
            firsts = [rows[self._allowed[rows]][:count] for rows, _, _ in self._mentions]
            named = distinct(np.concatenate(firsts))
            shortlists.append(best(named, self._name_scores(named)[0], count))
        return shortlists

    def _few_favoured(self) -> Mask | None:
        every = slice(self._table.count)
        favoured: Mask = self._allowed & (self._table.assistant[every] == self._field.about_assistant)
        if self._speakers:
            favoured &= self._by_speaker(every)
        if self._field.period:
            favoured &= self._in_period(every, self._field.period)
        return favoured if 3 * np.count_nonzero(favoured) < 2 * np.count_nonzero(self._allowed) else None

    def _name_scores(self, rows: Rows) -> tuple[Scores, Rows]:
        """The best score that a name gives each row, and which name that is."""
        scores, which = np.zeros(len(rows)), np.full(len(rows), -1)
        for holding, score, number in self._mentions:
            better = among(holding, rows) & ((score > scores) | (which < 0))
            scores[better], which[better] = score, number
        return scores, which

    def _keyword_scores(self, rows: Rows) -> Scores:
        """A term counts once: where it is strongest, in the passage or, for less, in its neighbours."""
        before, after = self._table.previous[rows], self._table.next[rows]
        nearby = np.stack([rows, before, self._table.previous[before], after, self._table.next[after]])
        shares = np.array(self._weights.nearby)[:, None]
        total: Scores = (self._matches.at(nearby) * shares).max(axis=1).sum(axis=0)
        return total

    def _closeness(self, rows: Rows, keywords: Scores) -> Scores:
        """A passage without a vector is taken to be as close as its keywords suggest."""
        scale = self._field.scale
        measured = (self._dense.cosines(self._field.F, rows).astype(np.float64) - scale.floor) / scale.span
        return np.where(self._dense.has_vector(rows), measured, np.minimum(0.3 + 0.5 * keywords, 1.0))

    def _context(self, rows: Rows, match: Scores) -> Scores:
        """A reply gains from the question that it answers, and every passage from the best of its thread."""
        table, before = self._table, self._table.previous[rows]
        replies = table.asks[before] & (table.speaker[before] != table.speaker[rows])
        question = np.maximum(lookup(rows, match, before) - self._weights.reply_from, 0)
        earlier = table.previous[before]
        own_last = (table.speaker[earlier] == table.speaker[rows]) * np.maximum(
            lookup(rows, match, earlier) - self._weights.reply_from, 0
        )
        threads = distinct(table.thread[rows])
        thread_of = threads.searchsorted(table.thread[rows])
        peaks = np.full(len(threads), -np.inf)
        np.maximum.at(peaks, thread_of, match)
        context: Scores = (
            self._weights.reply * replies * question
            + self._weights.carry_on * own_last
            + self._weights.thread * peaks[thread_of]
        )
        return context

    def _preference(self, rows: Rows) -> Scores:
        field, table = self._field, self._table
        scores: Scores = self._weights.length * np.log(
            (1 + np.minimum(np.maximum(table.length[rows], 2), 24)) / 25
        )
        scores += (
            self._weights.speaker * self._by_speaker(rows)
            + self._weights.time * field.wants_time * table.timed[rows]
        )
        scores += self._weights.dated * table.timed[rows]
        if field.period:
            within = (table.at[rows] >= field.period[0]) & (table.at[rows] < field.period[1])
            scores += (
                self._weights.period * self._in_period(rows, field.period) + self._weights.within * within
            )
        if not field.about_assistant:
            scores += self._weights.assistant * table.assistant[rows]
        return scores

    def _by_speaker(self, rows: Rows | slice) -> Mask:
        speakers = self._table.speaker[rows]
        return reduce(
            np.logical_or, (speakers == each for each in self._speakers), np.zeros(len(speakers), np.bool_)
        )

    def _in_period(self, rows: Rows | slice, period: tuple[float, float]) -> Mask:
        return np.asarray(weights.said_in(self._table.at[rows], period))
