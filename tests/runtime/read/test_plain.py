import pytest

from tests.support.turns import runtime_with

TOLD = ("My bike is green.", "I live in Oslo.", "My dog snores.", "The breed of my dog is whippet.")


@pytest.mark.parametrize(
    ("question", "quotes"),
    [
        ("What colour is my bike?", ["My bike is green."]),
        ("Which city do I live in?", ["I live in Oslo."]),
        ("What breed is my dog?", ["The breed of my dog is whippet."]),
        ("What colour is my car?", []),
        ("What colour is my bike helmet?", []),
    ],
)
def test_without_a_reader_a_memory_need_not_name_the_sort_of_answer(question, quotes):
    reply = runtime_with(*TOLD).chat(question)
    assert ([each.quote for each in reply.citations], reply.answer) == (quotes, None)
