"""An excerpt that has been weighed as an answer."""

from dataclasses import dataclass

from runtime.support.excerpts import Excerpt

RELEVANCE, RECALL, COVERAGE, CLOSENESS, CONTEXT = 0.27, 0.7, 1.0, 2.0, 0.5
BESIDE_THE_POINT = 2.0  # a note without a word of the question was recalled for the talk around it


@dataclass(frozen=True, eq=False)
class Candidate:
    """`relevance` is a logit: the cross-encoder's if `reranked`, else estimated from the words.

    `recall` is the hit's score without the bonus for its speaker, so that different people's words compare.
    A `note` is a line or so, told on its own. It means just what it says, where a line in a long conversation
    has more to it than its words.
    """

    excerpt: Excerpt
    coverage: float
    about: bool
    recall: float
    relevance: float
    reranked: bool = False
    hops: int = 0
    note: bool = False

    @property
    def strength(self) -> float:
        """Once the cross-encoder has spoken, the vector's and the words' share of the recall score
        counts for less."""
        excerpt = self.excerpt
        overlap = -CLOSENESS * excerpt.hit.closeness if self.reranked else COVERAGE * self.coverage
        beside_the_point = BESIDE_THE_POINT * (self.note and not self.coverage)
        return (
            RELEVANCE * self.relevance
            + RECALL * self.recall
            + overlap
            + CONTEXT * bool(excerpt.context)
            - beside_the_point
        )
