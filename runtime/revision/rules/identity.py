"""Whether two claims are about the same person or thing, and whether one may overrule the other."""

from runtime.revision.claims import Claim, ClaimReader
from runtime.revision.ellipsis import names_attribute
from runtime.revision.grammar.subjects import Subject
from runtime.revision.sentences import holding
from vault.terms import terms

_INTRODUCTIONS_READ = 8


class Context:
    """What comparing two claims needs to know beyond them."""

    def __init__(self, reader: ClaimReader) -> None:
        self.reader = reader
        self._names: dict[tuple[str, Subject], frozenset[str]] = {}

    def adjacent(self, new: Claim, old: Claim) -> bool:
        """Whether `old` is the last thing that its speaker said before `new`."""
        said = (c for c in self.reader.before(new) if c.speaker == old.speaker and c.clause.terms)
        last = next(said, None)
        return last is not None and (last.memory.id, last.sentence) == (old.memory.id, old.sentence)

    def names(self, claim: Claim) -> frozenset[str]:
        """The subject's name: its own, or the one it was given in "My sister is Noor"."""
        subject = claim.clause.subject
        if subject.names or subject.form != "mine" or not subject.is_person:
            return subject.names
        key = (claim.speaker, subject)
        if key not in self._names:
            given = {
                frozenset(terms(" ".join(other.clause.of_kind("name"))))
                for memory, start, end in self.reader.vault.holding(subject.head, _INTRODUCTIONS_READ)
                for sentence in holding(memory.text, start, end, subject.head)
                for other in self.reader.of(memory, sentence)
                if _introduces(other)
                and (other.speaker, other.clause.subject.terms) == (key[0], subject.terms)
            }
            self._names[key] = given.pop() if len(given) == 1 else frozenset()
        return self._names[key]


def _introduces(claim: Claim) -> bool:
    clause = claim.clause
    return clause.relation in ("be", "name") and clause.of_kind("name") == {clause.wording}


def same_voice(new: Claim, old: Claim) -> bool:
    """Documents never revise, an assistant only revises itself, and overruling a document takes a signal."""
    roles = (new.memory.role, old.memory.role)
    if roles[0] not in ("user", "assistant"):
        return roles == ("fact", "user")
    if roles[1] in ("document", "fact"):
        return roles[0] == "user" and bool(new.clause.cues & {"correction", "change"})
    return roles[0] == roles[1] and new.memory.title == old.memory.title


def same_subject(new: Claim, old: Claim, context: Context) -> bool:
    n, o = new.clause.subject, old.clause.subject
    if "self" in (n.form, o.form):
        return (
            _is_speaker(new, new) and new.speaker == old.speaker
            if o.form == "self"
            else _is_speaker(old, new)
        )
    if not n.terms or not o.terms or n.possessor != o.possessor:
        return False
    if n.is_person and o.is_person and not n.possessor and (n.names or o.names):
        ours, theirs = context.names(new), context.names(old)
        if ours and theirs:
            return ours <= theirs or theirs <= ours
    if not _same_owner(new, old):
        return False
    if n.terms == o.terms:
        return True
    shortened = n.head == o.head and n.terms < o.terms and bool(new.clause.cues & {"correction", "change"})
    return shortened and (not names_attribute(new.clause) or context.adjacent(new, old))


def mentions(new: Claim, old: Claim) -> bool:
    """Whether the thing that `new` is about comes up in what `old` says of its own subject."""
    n, o = new.clause.subject, old.clause.subject
    if not n.terms or n.possessor != o.possessor or not _same_owner(new, old):
        return False
    return n.terms <= old.clause.terms and n.head in old.clause.object


def _is_speaker(claim: Claim, of: Claim) -> bool:
    """Whether a claim is about the speaker of another, as "I" or by name."""
    subject = claim.clause.subject
    if subject.form == "self":
        return claim.speaker == of.speaker
    return subject.form == "bare" and bool(subject.terms) and subject.terms <= set(terms(of.speaker))


def _same_owner(new: Claim, old: Claim) -> bool:
    personal = {new.clause.subject.form, old.clause.subject.form} & {"mine", "self"}
    return not personal or new.speaker == old.speaker
