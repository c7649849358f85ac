import json

import pytest

QUOTED = "<chat_history>\nUSER: My dog is called Biscuit and he is four.\nASSISTANT: Noted.\n</chat_history>"


@pytest.mark.parametrize(
    ("job", "reply"),
    [
        (
            f'### Task:\nGenerate a short title.\n{{"title": "..."}}\n{QUOTED}',
            '{"title": "My dog is called Biscuit and"}',
        ),
        (f'### Task:\nGenerate broad tags.\n{{"tags": []}}\n{QUOTED}', json.dumps({"tags": []})),
        (
            f'### Task:\nThink of what may come next.\n{{"follow_ups": []}}\n{QUOTED}',
            json.dumps({"follow_ups": []}),
        ),
        ("Provide a five-word title for the conversation.\n\nUser: I keep bees.\nAI: Noted.", "I keep bees"),
        ("Analyze this conversation and provide:\n1. The language\n2. A concise title\n\nUser: Bees", "Bees"),
        (
            '### Task:\nMake a title.\n{"title": ""}\n<chat_history>\nUSER: I love "tags" a lot',
            '{"title": "I love \\"tags\\" a lot"}',
        ),
        ("### Task:\nSummarize the conversation history that will be compacted.\n\nUSER: I keep bees.", ""),
        ("Your task is to reflect the speaker's likely facial expression.\nMessage: I keep bees.", ""),
        ("You have been provided with a set of responses from various models. I keep bees.", ""),
    ],
)
def test_a_job_gets_a_usable_reply_and_leaves_nothing(chat, job, reply):
    assert chat.send(job) == {"content": reply}
    assert chat.http.get(f"/v1/spaces/{chat.space}/turns").json()["items"] == []
    assert chat.memories() == []


def test_a_header_or_a_system_prompt_marks_a_job(chat):
    chat.send("Sum this up: I keep bees.", headers={"X-Fieldwalk-Task": "title_generation"})
    chat.send({"role": "system", "content": "Generate a title for this conversation."}, "I keep bees.")
    chooser = {"role": "system", "content": 'Available Tools: []\nYour task is to choose. {"tool_calls": []}'}
    assert chat.send(chooser, "Query: I keep bees.") == {"content": '{"tool_calls": []}'}
    assert chat.memories() == []


@pytest.mark.parametrize(
    "sent",
    [
        "### Task: the boiler is serviced in May.",
        "I had to write a title for the conversation we had.",
        "I interviewed Dad. Suggest a title for the conversation with my dad.",
        "My job title is conversation designer.",
    ],
)
def test_a_real_turn_that_looks_like_a_job_is_remembered(chat, sent):
    chat.send(sent, headers={"X-Fieldwalk-Task": ""})
    assert chat.texts() == [sent]
