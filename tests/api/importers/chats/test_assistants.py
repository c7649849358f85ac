import json
from datetime import UTC, datetime

import pytest

from api.importers import BrokenFileError, read_file
from runtime.config import RuntimeConfig
from tests.api.importers.samples import START, chatgpt, claude, jsonl, openai, read, sharegpt, texts


def said(conversations):
    return [(message.role, message.text) for message in read(json.dumps(conversations), "chats.json")]


def keys(conversations):
    return read_file(json.dumps(conversations).encode(), "chats.json", RuntimeConfig())[0].keys()


def test_chatgpt_gives_the_live_branch_with_its_times():
    assert said(chatgpt()) == [("user", "I keep three goats."), ("assistant", "Goats like company.")]
    first = read(json.dumps(chatgpt()), "conversations.json")[0]
    assert (first.at.timestamp(), first.session, first.ref) == (START + 2, "chatgpt-c1", "new")
    assert first.metadata == {"conversation": "Goats"}


def test_chatgpt_without_a_current_node_takes_the_newest_branch():
    [conversation] = chatgpt()
    del conversation["current_node"]
    assert said(conversation) == [("user", "I keep two goats."), ("assistant", "Two is a pair.")]


def test_chatgpt_keeps_the_words_around_pictures_and_widgets():
    [conversation] = chatgpt()
    picture, voice = (
        {"content_type": "image_asset_pointer"},
        {"content_type": "audio_transcription", "text": "Hi."},
    )
    conversation["mapping"]["new"]["message"]["content"]["parts"] = [picture, "My goat.", voice]
    reply = 'Ask \ue200entity\ue202["org","the vet",0]\ue201. \ue200cite\ue202turn0search1\ue201'
    conversation["mapping"]["0"]["message"]["content"]["parts"] = [reply]
    assert said(conversation) == [("user", "My goat.\n\nHi."), ("assistant", "Ask the vet.")]


def test_claude_gives_the_live_branch_with_its_times():
    assert said(claude()) == [("user", "I play the viola."), ("assistant", "A viola, lovely.")]
    assert read(json.dumps(claude()), "c.json")[0].at == datetime(2024, 5, 1, 10, 0, 1, tzinfo=UTC)
    assert said(claude()[0] | {"current_leaf_message_uuid": "retried"})[1][1] == "A violin, lovely."


def test_an_older_claude_export_is_a_plain_list_with_pastes_as_attachments():
    paste = {"file_name": "paste.txt", "extracted_content": "Rehearsal is on Friday."}
    messages = [
        {"sender": "human", "text": "Read this.", "attachments": [paste]},
        {"sender": "Assistant", "text": "Done."},
    ]
    assert said([{"uuid": "c", "chat_messages": messages}, {"uuid": "d", "chat_messages": []}]) == [
        ("document", "Rehearsal is on Friday."),
        ("user", "Read this."),
        ("assistant", "Done."),
    ]


def test_each_line_of_openai_messages_is_a_session_without_its_system_prompt():
    messages = read(jsonl(openai()), "train.jsonl")
    assert [message.text for message in messages] == [
        "I row on Sundays.",
        "Good exercise.",
        "My kettle is red.",
    ]
    assert messages[0].session == messages[1].session != messages[2].session


def test_a_bare_list_of_messages_is_one_conversation():
    parts = [{"type": "text", "text": "Look."}, {"type": "image_url", "image_url": {}}]
    turns = [
        {"role": "user", "name": "Ada", "content": parts, "timestamp": START * 1000},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"role": "Bram", "content": "Cut \ud83d"},
    ]
    for file in (json.dumps(turns, indent=2), jsonl(turns)):
        first, second = read(file, "chat.json")
        assert (first.speaker, first.text, first.at.timestamp()) == ("Ada", "Look.", START)
        assert (second.speaker, second.text, second.session) == ("Bram", "Cut \ufffd", first.session)


def test_sharegpt_leaves_out_tool_traffic():
    assert said(sharegpt()) == [("user", "I bake rye bread."), ("assistant", "Tasty.")]


@pytest.mark.parametrize("export", [chatgpt, claude, openai, sharegpt])
def test_a_longer_export_has_the_old_keys_and_one_more_per_message(export):
    earlier, later = keys(export("Yes.")), keys(export("Yes.", "Yes.", "More."))
    assert set(earlier) < set(later)
    assert len(set(later)) == len(earlier) + 2


def test_a_message_over_the_text_limit_is_cut_not_refused():
    parts = texts(json.dumps(sharegpt("One sentence. Two of them.")), "c.json", max_text_chars=20)
    assert parts[-2:] == ["One sentence.", "Two of them."]


LOOP = {"mapping": {"a": {"parent": "b"}, "b": {"parent": "a"}}, "current_node": "a"}
GOOD = jsonl(openai())


@pytest.mark.parametrize(
    ("file", "problem"),
    [
        (GOOD + '{"messages": [{"role": "us\n' + GOOD, "line 3, column 24: not valid JSON: it is cut short"),
        ('[\n{"a": 1,}]', r"line 2, column \d+: not valid JSON"),
        (GOOD + '{"prompt": "x"}', "line 3: not a ChatGPT"),
        (GOOD.replace('"content": "Good', '"body": "Good'), "line 1, message 3: it has no 'content'"),
        (GOOD.replace('"Good exercise."', "7"), "line 1, message 3: the content should be"),
        (
            json.dumps(claude()).replace("2024-05-01", "01/05/2024"),
            "conversation 1: '01/05/2024.* is not a time",
        ),
        (json.dumps(claude()).replace("human", "hum"), "conversation 1: 'hum' is not a known sender"),
        (json.dumps([*chatgpt(), LOOP]), "conversation 2: message 'a' is its own ancestor"),
        ('{"name": "settings"}', "the JSON is not a ChatGPT"),
        ("\n" + "[" * 100_000, r"line 2: JSON is nested more than \d+ deep"),
        ("[" + "9" * 5000 + "]", "line 1: a JSON value is too large"),
    ],
    ids=range(11),
)
def test_a_broken_history_names_the_place(file, problem):
    with pytest.raises(BrokenFileError, match=f"^chats.json[,:] {problem}"):
        read(file, "chats.json")


def test_brackets_in_strings_are_not_nesting():
    assert texts(json.dumps(sharegpt('\\"' + "[" * 99)), "c.json")[-1].endswith("[" * 99)
