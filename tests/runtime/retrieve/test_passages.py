import pytest

from runtime import ChatRuntime, Message, RuntimeConfig
from runtime.read.documents import REPLY_CHARS
from tests.support import MODEL_FREE

QUESTION = "How long does a refund take?"
ANSWER = "A refund takes ten working days to reach your card."
DECOY = "Take the long stairs to the refund desk."
OTHERS = ["Parcels leave the depot at noon.", "Gift wrap is free in December."]


def runtime_with(texts, **settings):
    runtime = ChatRuntime(RuntimeConfig(**MODEL_FREE | settings))
    runtime.remember([Message(text, role="document") for text in texts])
    return runtime


@pytest.mark.parametrize(("reranker", "first"), [("none", DECOY), (RuntimeConfig().reranker, ANSWER)])
def test_the_cross_encoder_puts_the_answer_before_a_passage_that_only_shares_its_words(reranker, first):
    with runtime_with([DECOY, ANSWER, *OTHERS], reranker=reranker) as runtime:
        quotes = [each.quote for each in runtime.context(QUESTION, max_tokens=70).items]
    assert {DECOY, ANSWER}.intersection(quotes) == {first}


def test_a_passage_on_another_matter_is_not_shown():
    with runtime_with([ANSWER, *OTHERS], reranker=RuntimeConfig().reranker) as runtime:
        assert [each.quote for each in runtime.chat("refund time", ask=True).citations] == [ANSWER]


def test_a_reply_holds_whole_units_within_its_limit_and_repeats_none():
    texts = [
        " ".join(f"Refund rule {number}.{clause} covers a returned {thing}." for clause in range(28))
        for number, thing in enumerate(("kettle", "toaster", "lamp", "heater", "radio"))
    ]
    with runtime_with(texts, reranker=RuntimeConfig().reranker) as runtime:
        quotes = [each.quote for each in runtime.chat("refund rules", ask=True).citations]
    assert len(set(quotes)) == len(quotes) > 1
    assert set(quotes) < set(texts)
    assert sum(map(len, quotes)) <= REPLY_CHARS


def test_what_was_told_before_a_question_is_judged_with_it(monkeypatch):
    with runtime_with([ANSWER, *OTHERS], reranker=RuntimeConfig().reranker) as runtime:
        reranker, asked = runtime.journal.models.reranker, []
        score = reranker.score
        monkeypatch.setattr(reranker, "score", lambda pairs: asked.append(pairs[0][0]) or score(pairs))
        runtime.chat("My refund has not come. How long does it take?")
    assert asked[0].startswith("My refund has not come. How long")
