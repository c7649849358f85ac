from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runtime.messages import Message
from runtime.revision import Statement, history, rerank, settle
from runtime.understand.sentences import sentence_spans
from tests.runtime.revision.conversations import SCENARIOS, START
from vault.records import Episode, Memory, Passage
from vault.store import VaultStore
from vault.terms import terms

NOW = START + timedelta(days=1)


def vault_of(messages):
    vault = VaultStore("test", 0)
    for number, told in enumerate(messages):
        told = Message(told) if isinstance(told, str) else told
        memory = Memory(
            str(number), told.text, told.at or START, told.speaker, told.role, told.session, title=told.title
        )
        vault.add([Episode(memory, (Passage(0, len(told.text), None),))])
    return vault


def recalled(question, vault):
    """Sentences by the words they share with the question, older first: the worst case for a correction."""
    asked = set(terms(question))
    memories = filter(None, (vault.get(str(number)) for number in range(1000)))
    statements = [
        Statement(memory, start, end, 2.0 * len(asked & set(terms(memory.text[start:end]))), int(memory.id))
        for memory in memories
        for start, end in sentence_spans(memory.text)
    ]
    matching = [statement for statement in statements if statement.score]
    return sorted(matching or statements, key=lambda statement: -statement.score)


def in_force(question, vault):
    return [statement.text for statement in settle(question, recalled(question, vault), vault, NOW).current]


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.name)
def test_scenario(scenario):
    vault = vault_of(scenario.told)
    for question in scenario.questions:
        question.check(" ".join(in_force(question.text, vault)))


def test_deleting_a_correction_brings_back_what_it_replaced():
    vault = vault_of(["My locker is 308.", "Sorry, 380.", "My locker is 383."])
    answers = []
    for memory_id in ("2", "1"):
        vault.remove([memory_id])
        answers += in_force("Which locker is mine?", vault)
    assert answers == ["Sorry, 380.", "My locker is 308."]


def test_a_correction_takes_the_score_of_what_it_replaced_and_the_pair_is_reported():
    vault = vault_of(["I live in Bergen.", "No, I moved to Turin."])
    (old,) = recalled("Where do I live?", vault)
    settled = settle("Where do I live?", [old], vault, NOW)
    assert [(new.text, new.score) for new in settled.current] == [("No, I moved to Turin.", old.score)]
    assert settled.superseded == ((old, settled.current[0]),)


def test_rerank_puts_an_unrecalled_correction_above_the_old_value_and_keeps_that():
    vault = vault_of(["I live in Bergen.", "No, I moved to Turin.", "Fish live in water."])
    settled = settle("Where do I live?", recalled("Where do I live?", vault), vault, NOW)
    ranked = rerank([(vault.get("0"), 2.0), (vault.get("2"), 1.0)], settled)
    assert [(memory.id, score) for memory, score in ranked] == [("1", 2.0), ("0", 2.0), ("2", 1.0)]


def test_history_is_the_same_from_every_version():
    vault = vault_of(["I live in Bergen.", "I like figs.", "I moved to Turin.", "I moved to Lima."])
    chains = [[memory.id for memory in history(vault.get(str(number)), vault)] for number in range(4)]
    assert chains == [["0", "2", "3"], [], ["0", "2", "3"], ["0", "2", "3"]]


@pytest.mark.parametrize(
    ("old_role", "new_role", "text", "revised"),
    [
        ("document", "document", "The door code is now 2291.", False),
        ("user", "assistant", "The door code is now 2291.", False),
        ("document", "user", "The door code is 2291.", False),
        ("document", "user", "The door code is now 2291.", True),
    ],
)
def test_who_may_overrule_whom(old_role, new_role, text, revised):
    vault = vault_of([Message("The door code is 7410.", role=old_role), Message(text, role=new_role)])
    assert ("The door code is 7410." not in in_force("What is the door code?", vault)) == revised


def test_of_near_equal_rivals_the_newest_goes_first_unless_the_past_is_asked():
    vault = vault_of(
        [
            Message("That brings my stamp collection to 40.", at=START - timedelta(days=90)),
            Message("Counted my stamp collection: all 55 of them!", at=START),
        ]
    )
    assert "55" in in_force("How many stamps are in my collection?", vault)[0]
    assert "40" in in_force("How many stamps were in my collection before?", vault)[0]


def test_statements_of_another_vault_pass_through():
    foreign = Statement(Memory("elsewhere", "I live in Bergen.", START), 0, 17, 1.0, 0)
    assert settle("Where do I live?", [foreign], vault_of(["I moved to Turin."]), NOW).current == (foreign,)


@pytest.mark.parametrize(
    ("told", "question", "together"),
    [
        (["I'm allergic to peanuts.", "I'm allergic to shellfish."], "What am I allergic to?", True),
        (["Odile plays the viola.", "Odile plays chess."], "What does Odile play?", True),
        (["Odile plays the viola.", "Pim plays chess."], "What does Odile play?", False),
        (["I like figs.", "I like cycling."], "Do I like figs?", False),
        (["I like figs.", "I don't like cycling."], "What do I like?", False),
    ],
)
def test_facts_that_are_true_together_are_marked_so(told, question, together):
    vault = vault_of(told)
    alongside = settle(question, recalled(question, vault), vault, NOW).alongside
    assert [statement.text for statement in alongside] == (told[1:] if together else [])


def test_a_bystander_is_left_alone_but_never_joins_the_answer_once_revised():
    told = ["I'm allergic to peanuts.", "I'm allergic to kiwi.", "I'm not allergic to kiwi anymore."]
    question = "What am I allergic to?"
    for vault, joins in ((vault_of(told[:2]), True), (vault_of(told), False)):
        peanuts, kiwi = recalled(question, vault)[:2]
        settled = settle(question, [peanuts, kiwi], vault, NOW, bystanders=[kiwi])
        assert settled.current == (peanuts, kiwi)
        assert settled.alongside == ((kiwi,) if joins else ())


@pytest.mark.parametrize(
    "later", ["My neighbour has 5 cats.", "I fed 5 cats.", "I might get 5 cats.", "I have 5 dogs."]
)
def test_a_newer_number_about_something_else_does_not_overtake(later):
    vault = vault_of([Message("I have 2 cats.", at=START - timedelta(days=9)), later])
    assert in_force("How many cats do I have?", vault)[0] == "I have 2 cats."


def test_a_correction_is_found_deep_inside_a_long_message():
    filler = "The minutes were read and approved. " * 300
    vault = vault_of(["I live in Bergen.", f"{filler}I moved to Turin. {filler}"])
    assert in_force("Where do I live?", vault) == ["I moved to Turin."]


WORDS = sorted({word for scenario in SCENARIOS for told in scenario.told for word in told.text.split()})
ODDITIES = ["İ", "ß", "猫", "😀", "\n", ",", ":", "*", "'s", "-", "…", "in 0000", "in 1900", "\x00"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from(WORDS) | st.sampled_from(ODDITIES), min_size=1, max_size=9),
        min_size=2,
        max_size=5,
    )
)
def test_any_words_settle_into_verbatim_statements(lines):
    *told, question = (" ".join(words) for words in lines)
    vault = vault_of(told)
    statements = recalled(question, vault)
    current = settle(question, statements, vault, NOW).current
    assert bool(current) == bool(statements)
    assert all(0 <= each.start < each.end <= len(each.memory.text) for each in current)


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ("我住在成都。", "我住在北京。", "我住在哪里？"),
        ("Ich wohne in Graz.", "Ich wohne in Linz.", "Wo wohne ich?"),
    ],
)
def test_in_another_language_the_newer_of_equal_matches_goes_first(old, new, question):
    assert in_force(question, vault_of([Message(old, at=START - timedelta(days=9)), new])) == [new, old]
