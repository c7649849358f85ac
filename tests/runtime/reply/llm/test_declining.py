import pytest

from runtime.reply.llm.declining import declines

QUOTES = ["My dog is called Biscuit.", "I don't know how to swim."]


@pytest.mark.parametrize(
    "reply",
    [
        "I don't know.",
        "i dont know",
        "**I DON’T KNOW**",
        '"I do not know."',
        "I_DONT_KNOW",
        "Answer: I don't know.",
        "Hmm. I really do not know that, sorry!",
        "I'm sorry, but I can't answer that from these memories.",
        "Unfortunately, I don't have any information about your cat.",
        "I have no record of a cat.",
        "I'm not sure.",
        "Unknown",
        "N/A",
        "Don't know.",
        "The memories do not mention a cat.",
        "The provided text doesn't say.",
        "There is no mention of your cat in the memories.",
        "Your cat's name is not specified.",
        "Your dog is called Biscuit. I don't know.",
        "Your dog is called Biscuit.\n\nSo the answer is: I don't know",
        "I don't know your cat's name. Your dog is called Biscuit.",
        "Cats are lovely. " * 60 + "Still, I don't know what yours is called.",
        "<think>The dog is Biscuit, so</think>I don't know.",
        '{"name": "I don\'t know"}',
        '{"name": "unknown"}',
    ],
)
def test_an_admission_is_seen_however_it_is_worded(reply):
    assert declines(reply, QUOTES, lambda rest: "Biscuit" in rest)


@pytest.mark.parametrize(
    "reply",
    [
        "Biscuit.",
        "No.",
        "I know that your dog is called Biscuit.",
        "You don't know how to swim.",
        "You said: “I don't know how to swim.”",
        "Your dog is called Biscuit. I don't know your cat's name.",
        "Your dog is called Biscuit, but I don't know his age.",
        "<think>Should I say I don't know? No.</think>Biscuit.",
        "The band is called Unknown Pleasures.",
        "Towels are not provided.",
        "The records room does not contain a printer.",
        '{"name": "Biscuit", "breed": "unknown"}',
    ],
)
def test_an_answer_is_not_taken_for_one(reply):
    assert not declines(reply, QUOTES, lambda rest: "Biscuit" in rest)
