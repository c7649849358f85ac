"""Whether an excerpt is about the person that a question asks about."""

import re
from collections.abc import Set

from runtime.support.excerpts import Excerpt, is_reference_text
from runtime.understand.kinds import stand_ins
from runtime.understand.names import PERSON_NOUNS
from runtime.understand.ownership import Owner, owners_of
from runtime.understand.question import Question
from vault.terms import fold, terms

_RELATIONS = frozenset(terms(" ".join(PERSON_NOUNS))) | frozenset(terms("family pet dog cat team"))
_SPEAKER_TOO = re.compile(r"\b(?:i|me|we|us|our|im|ive)\b", re.IGNORECASE)


def in_own_voice(question: Question, excerpt: Excerpt) -> bool:
    """Whether "I" in the excerpt is the person asked about.

    Text without a speaker is taken to be the asker's.
    """
    speaker = excerpt.hit.memory.speaker
    if speaker is None:
        return not question.called
    return not question.speakers or fold(speaker) in map(fold, question.speakers)


def is_about(question: Question, excerpt: Excerpt, wanted: Set[str]) -> bool:
    if (
        is_reference_text(excerpt.hit.memory)
        or not question.english
        or not (question.speakers or question.personal)
    ):
        return True
    owners = owners_of(excerpt.key.text, wanted)
    if in_own_voice(question, excerpt):
        others = question.personal and not _SPEAKER_TOO.search(excerpt.key.text)
        return not (others and owners and all(_is_someone_else(owner, question, excerpt) for owner in owners))
    names = frozenset(terms(" ".join(question.speakers)))
    if any(owner.terms & names for owner in owners) or (not question.personal and names & excerpt.key.terms):
        return True
    sorts = {owner.sort for owner in owners}
    return sorts == {"third"} and any(names & each.terms for each in (*excerpt.context, *excerpt.sentences))


def _is_someone_else(owner: Owner, question: Question, excerpt: Excerpt) -> bool:
    """Whether the speaker is talking of a person whom the question does not mention."""
    if owner.sort in ("self", "you"):
        return False
    asked = frozenset((*question.terms, *terms(" ".join(question.speakers))))
    if owner.terms & asked.union(*map(stand_ins, asked)):
        return False
    # A name or a "she" may be the question's "my sister", if the text around it says so.
    described = not _RELATIONS.isdisjoint(question.terms) or bool(question.names)
    return owner.sort == "relation" or not (
        described or asked & frozenset().union(*(each.terms for each in excerpt.context))
    )
