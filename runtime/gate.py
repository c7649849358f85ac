"""The gate: are there grounds to answer, or at least a lead?"""

from dataclasses import dataclass

from runtime.field import FieldState
from runtime.shelf import Hits, Shelf
from runtime.support.judge import Judge
from runtime.support.verdict import Verdict, assess
from runtime.walk.leads import next_lead


@dataclass(frozen=True)
class GateCheck:
    """`hits` are the recall on the whole field. `verdict` is that of the best supported part."""

    fired: bool
    verdict: Verdict
    field: FieldState
    hits: Hits


class Gate:
    def check(self, field: FieldState, shelf: Shelf, judge: Judge, strictness: float) -> GateCheck:
        """Fires only if no part of the question has grounds or a lead.

        All parts are recalled in one batch.
        """
        hits, *of_parts = shelf.recall_batch([field, *field.parts])
        verdicts, passed = [], False
        for part, found in zip(field.parts or [field], of_parts or [hits], strict=True):
            candidates = judge.weigh(part.question, found)
            scrutinised = judge.scrutinise(part.question, found, candidates)
            verdicts.append(assess(part.question, scrutinised, judge.vocabulary, strictness))
            grounded = verdicts[-1].reason is None
            hopeless = verdicts[-1].reason in ("unknown_name", "unclear_reference")
            passed = (
                passed
                or grounded
                or (not hopeless and next_lead(part.question, candidates, judge) is not None)
            )
        return GateCheck(not passed, max(verdicts, key=lambda verdict: verdict.score), field, hits)


default_gate = Gate()
