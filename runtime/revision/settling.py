"""`settle`: from the statements that bear on a question to those that hold for the time it asks about."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from runtime.revision.asked import Asked
from runtime.revision.claims import Claim
from runtime.revision.lookup import Revisions
from runtime.revision.recency import newest_first
from runtime.revision.statements import Settled, Statement
from vault.store import VaultStore

_LOOKED_UP = 6
_FAR_BEHIND = 6.0


@dataclass(frozen=True, slots=True)
class _Change:
    """A claim that does not hold for the time asked about, and those that do."""

    claim: Claim
    instead: Sequence[Claim]


def settle(
    question: str,
    statements: Sequence[Statement],
    vault: VaultStore,
    now: datetime,
    bystanders: Container[Statement] = (),
) -> Settled:
    """`statements` come best first. Those of another vault, a shared handbook say, pass through.

    So do `bystanders`, which the caller uses only if they come out first or `alongside`.
    """
    if not statements:
        return Settled(())
    asked, revisions = Asked.of(question, now, statements[0].text), Revisions(vault)
    claims = [[] if each in bystanders else _claims(each, revisions) for each in statements]
    recalled = [claim for found in claims for claim in found]
    current: dict[tuple[str, int], Statement] = {}
    superseded: list[tuple[Statement, Statement]] = []
    displaced = []
    for rank, (statement, own) in enumerate(zip(statements, claims, strict=True)):
        far = rank >= _LOOKED_UP or statement.score < statements[0].score - _FAR_BEHIND
        changes = _changes(own, recalled if far else None, asked, revisions)
        standing = _standing(statement, own, changes, asked, revisions)
        for stands in standing:
            current.setdefault((stands.memory.id, stands.start), stands)
        superseded += [_old_and_new(change, statement, revisions) for change in changes]
        if standing and standing[0].memory.id != statement.memory.id:
            displaced.append((statement, standing[0]))
    return _among_rivals(
        Settled(tuple(current.values()), tuple(superseded), tuple(displaced)), asked, revisions
    )


def _old_and_new(change: _Change, statement: Statement, revisions: Revisions) -> tuple[Statement, Statement]:
    if latest := revisions.latest(change.claim):
        return _clause_of(change.claim, statement), _clause_of(latest[0], statement)
    earlier = next(version for version in change.instead if version is not change.claim)
    return _clause_of(earlier, statement), _clause_of(change.claim, statement)


def _among_rivals(settled: Settled, asked: Asked, revisions: Revisions) -> Settled:
    """What still holds is either true together, or ordered newest first."""
    if alongside := _alongside(settled.current, asked, revisions):
        return replace(settled, alongside=alongside)
    newest = newest_first(settled.current, asked, revisions.reader)
    if newest is None or any(revisions.newer(claim) for claim in _claims(newest, revisions)):
        return settled
    others = (s for s in settled.current if (s.memory.id, s.start) != (newest.memory.id, newest.start))
    return replace(
        settled, current=(newest, *others), displaced=(*settled.displaced, (settled.current[0], newest))
    )


def _alongside(holding: Sequence[Statement], asked: Asked, revisions: Revisions) -> tuple[Statement, ...]:
    def answers(statement: Statement) -> list[Claim]:
        return [claim for claim in _claims(statement, revisions) if asked.is_open_in(claim)]

    def adds(claim: Claim, first: Claim) -> bool:
        return revisions.adds_to(claim, first) and not _changes([claim], None, asked, revisions)

    best = answers(holding[0]) if holding else []
    return tuple(
        other
        for other in holding[1:]
        if any(adds(claim, first) for first in best for claim in answers(other))
    )


def _claims(statement: Statement, revisions: Revisions) -> list[Claim]:
    if not revisions.vault.get(statement.memory.id):
        return []
    claims = revisions.reader.claims(statement.memory, statement.start, statement.end)
    return [claim for claim in claims if claim.span[0] < statement.end and claim.span[1] > statement.start]


def _changes(
    claims: Sequence[Claim], recalled: Sequence[Claim] | None, asked: Asked, revisions: Revisions
) -> list[_Change]:
    """Far down the ranks a claim is looked up only if one of the `recalled` ones revises it."""
    changes = []
    for claim in claims:
        if recalled is not None and not any(revisions.revises(other, claim) for other in recalled):
            continue
        instead = _versions_asked(claim, asked, revisions)
        if instead and instead != [claim]:
            changes.append(_Change(claim, instead))
    return changes


def _versions_asked(claim: Claim, asked: Asked, revisions: Revisions) -> list[Claim]:
    if asked.view != "now":
        chain = revisions.chain(claim)
        return asked.pick(chain) if len(chain) > 1 else []
    latest = revisions.latest(claim)
    if not latest:
        return []
    if asked.past_tense and asked.names_value_of(claim, latest) and "correction" not in latest[0].clause.cues:
        return [claim]  # "When did I join Larkspur?"
    if (
        all(_is_one_of_several(new, claim) and not asked.terms & new.clause.object for new in latest)
        and asked.terms & claim.clause.object
    ):
        return [claim]  # "Do I like apples?" after "I like apples and pears" and "I don't like pears"
    stated = [
        new for new in latest if "negative" not in new.clause.cues or asked.names_value_of(claim, latest)
    ]
    return [*(stated or latest), *([claim] if _outlives(claim, latest, asked) else [])]


def _outlives(old: Claim, latest: Sequence[Claim], asked: Asked) -> bool:
    """Whether the question is about a part of the clause that its revisions leave alone."""
    if any("negative" in new.clause.cues for new in latest):
        return any(_is_one_of_several(new, old) for new in latest)
    restated = {value.kind for new in latest for value in new.clause.values if _is_said(value.text, new)}
    untouched = old.clause.kinds - restated if restated & old.clause.kinds else frozenset()
    if "place" in asked.kinds and restated <= {"day", "time"}:
        return bool(restated)
    return bool(asked.kinds & untouched) and not asked.kinds & restated


def _is_said(value: str, claim: Claim) -> bool:
    return value in claim.clause.wording


def _is_one_of_several(ending: Claim, old: Claim) -> bool:
    listed = " and " in old.clause.wording or ", " in old.clause.wording
    return (
        listed and "negative" in ending.clause.cues and frozenset() < ending.clause.object < old.clause.object
    )


def _standing(
    statement: Statement,
    claims: Sequence[Claim],
    changes: Sequence[_Change],
    asked: Asked,
    revisions: Revisions,
) -> list[Statement]:
    """What takes a statement's rank: itself, its revisions, or those of its clauses that still hold."""
    if not changes:
        return [statement]
    instead = {change.claim.key: change.instead for change in changes}
    stated = [claim for claim in claims if claim.clause.terms or claim.key in instead]
    by_relevance = sorted(stated, key=lambda claim: (-len(asked.overlap(claim)), claim.key not in instead))
    standing: list[Statement] = []
    covered = frozenset[str]()
    for claim in by_relevance:
        if covered and asked.overlap(claim) <= covered and asked.overlap(claim) != covered:
            continue
        covered |= asked.overlap(claim)
        versions = instead.get(claim.key, [claim])
        standing += [
            _clause_of(version, statement)
            if version in claims
            else _sentence_of(version, statement, revisions)
            for version in versions
        ]
    return standing


def _clause_of(claim: Claim, ranked: Statement) -> Statement:
    return Statement(claim.memory, *claim.span, ranked.score, claim.order)


def _sentence_of(claim: Claim, ranked: Statement, revisions: Revisions) -> Statement:
    """A revision is quoted in its whole sentence, unless another part of that has been revised in turn."""
    others = [other for other in revisions.reader.claims(claim.memory, *claim.sentence) if other is not claim]
    statement = _clause_of(claim, ranked)
    if any(revisions.newer(other) for other in others):
        return statement
    return replace(statement, start=claim.sentence[0], end=claim.sentence[1])
