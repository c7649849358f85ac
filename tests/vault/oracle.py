"""The vault's score worked out the slow, obvious way: every passage, one at a time, with no index."""

import math
from dataclasses import dataclass

from vault.index.subjects import subject_key, subject_keys
from vault.records import Memory, Passage
from vault.terms import fold, terms
from vault.weights import WEIGHTS, said_in


@dataclass(eq=False)
class Row:
    memory: Memory
    passage: Passage

    def __post_init__(self):
        self.text = self.memory.text[self.passage.start : self.passage.end]
        self.words = terms(f"{self.memory.title or ''} {self.text}")
        self.subjects = subject_keys(self.memory) if self.memory.title or not self.passage.start else set()
        self.thread = self.memory.session or self.memory.id
        self.voice = fold(self.memory.speaker or ""), self.memory.role == "assistant"


class Oracle:
    def __init__(self, episodes, links):
        self.rows = [Row(e.memory, p) for e in episodes if e.memory.role != "system" for p in e.passages]
        self.folded = {link.older for link in links if link.kind == "repeats"}
        self.average = sum(len(row.words) for row in self.rows) / len(self.rows)
        self.threads = {}
        for row in self.rows:
            self.threads.setdefault(row.thread, []).append(row)

    def recall(self, field):
        """Each memory's id with its best score, best first."""
        seen = [row for row in self.rows if field.period or row.memory.id not in self.folded]
        weights, names = self._term_weights(field), self._name_scores(field)
        match = {row: self._match(field, weights, row) for row in seen}
        best = {}
        for row in seen:
            score = match[row] + self._context(row, match) + self._preference(field, row) + names.get(row, 0)
            best[row.memory.id] = max(score, best.get(row.memory.id, -math.inf))
        return sorted(best.items(), key=lambda pair: -pair[1])

    def _rarity(self, frequency):
        return math.log(1 + (len(self.rows) + 30) / max(frequency, 1)) / math.log(31 + len(self.rows))

    def _near(self, row, step):
        thread = self.threads[row.thread]
        place = thread.index(row) + step
        return thread[place] if 0 <= place < len(thread) else None

    def _term_weights(self, field):
        frequency = {term: sum(term in row.words for row in self.rows) for term, _ in field.terms}
        known = {t: weight * self._rarity(frequency[t]) for t, weight in field.terms if frequency[t]}
        return {term: weight / math.sqrt(max(sum(known.values()), 0.5)) for term, weight in known.items()}

    def _bm25(self, term, row):
        count = row.words.count(term)
        return count * 1.9 / (count + 0.9 * (0.6 + 0.4 * len(row.words) / self.average))

    def _match(self, field, weights, row):
        nearby = list(zip((self._near(row, step) for step in (0, -1, -2, 1, 2)), WEIGHTS.nearby, strict=True))
        keywords = sum(
            weight * max(share * self._bm25(term, near) for near, share in nearby if near)
            for term, weight in weights.items()
        )
        closeness = min(0.3 + 0.5 * keywords, 1)
        if row.passage.vector is not None:
            closeness = (float(row.passage.vector @ field.F) - field.scale.floor) / field.scale.span
        return WEIGHTS.dense * closeness + WEIGHTS.keywords * keywords

    def _context(self, row, match):
        score = WEIGHTS.thread * max(match[other] for other in self.threads[row.thread] if other in match)
        before = self._near(row, -1)
        if before in match and "?" in before.text and before.voice != row.voice:
            score += WEIGHTS.reply * max(match[before] - WEIGHTS.reply_from, 0)
        earlier = self._near(row, -2)
        if earlier in match and earlier.voice == row.voice:
            score += WEIGHTS.carry_on * max(match[earlier] - WEIGHTS.reply_from, 0)
        return score

    def _preference(self, field, row):
        speaker, assistant = row.voice
        return (
            WEIGHTS.length * math.log((1 + min(max(len(row.words), 2), 24)) / 25)
            + WEIGHTS.speaker * (speaker in field.speakers and not assistant)
            + (WEIGHTS.dated + WEIGHTS.time * field.wants_time) * ("yesterday" in row.text)
            + WEIGHTS.period * bool(field.period and said_in(row.memory.at.timestamp(), field.period))
            + WEIGHTS.within
            * bool(field.period and field.period[0] <= row.memory.at.timestamp() < field.period[1])
            + WEIGHTS.assistant * (assistant and not field.about_assistant)
        )

    def _name_scores(self, field):
        scores = {}
        for name, weight in field.names:
            holding = [row for row in self.rows if set(terms(name)) <= set(row.words)]
            about = [row for row in self.rows if subject_key(name) in row.subjects]
            mention = WEIGHTS.mention * self._rarity(len(holding))
            subject = WEIGHTS.subject * self._rarity(len(about)) * self._rarity(len(holding)) ** 0.5
            for row in holding + about:
                scores[row] = max(scores.get(row, 0), weight * (mention + subject * (row in about)))
        return scores
