from dataclasses import replace

from runtime import Message
from runtime.retrieve.walk.ranking import Ranking
from runtime.retrieve.worth import best_offers, weigh
from runtime.stages import Stages
from runtime.understand.acts import as_question
from runtime.understand.request import TurnRequest
from tests.support.turns import runtime_with


def test_a_hit_is_worth_no_less_because_a_lead_reached_it_too():
    runtime = runtime_with(*(f"I flew to Oslo on day {n} of the tour." for n in range(8)))
    text = "When did I fly to Oslo?"
    with runtime.journal.open_inputs(TurnRequest(text, ask=True), as_question(text)) as inputs:
        stages = Stages(inputs)
        field = stages.commit_ingest(inputs.utterance).field
        *first, (last, score) = stages.rank(stages.generate(field)).hits

        def worth(field, *reached):
            weighed = weigh(
                field, Ranking([*first, *reached]), stages.searcher, inputs.models.embedder, 20, 1
            )
            return next(worth for hit, worth in weighed if hit.memory == last.memory)

        assert worth(field, (last, score - 6)) == worth(field)
        assert worth(replace(field, seen=(last.memory.id,)), (last, score - 1)) < worth(field)


def test_a_message_that_follows_a_reply_gives_way_to_one_that_matches_by_itself():
    told = [
        Message("I keep bees.", session="a"),
        Message("Bees need a dry hive.", role="assistant", session="a"),
        Message("Thanks, I will try that.", session="a"),
        Message("I bought a smoker.", session="b"),
    ]
    runtime, text = runtime_with(*told), "Where do I keep bees?"
    with runtime.journal.open_inputs(TurnRequest(text, ask=True), as_question(text)) as inputs:
        stages = Stages(inputs)
        field = stages.commit_ingest(inputs.utterance).field
        hits = sorted(stages.searcher.recall_wide(field, 4), key=lambda hit: hit.order)
        offers = best_offers(field, list(zip(hits, [9, 8, 7, 6], strict=True)), stages.searcher)
        assert [offer.hit.memory.text for offer in offers][-2:] == [told[3].text, told[2].text]
