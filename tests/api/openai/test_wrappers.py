import pytest

BEES, ASKED = "I keep bees.", "What do I keep?"
FILES = "### Task:\nRespond to the user query from the context.\n<context>\nLunch is at noon.\n</context>\n"
LISTED = '<attached_files>\n<file type="file" id="7" name="lunch.txt"/>\n</attached_files>\n\n'
FENCED = "Look at this:\n\n```\nmy port is 81\n```\n\nI wrote it."


def librechat(*documents):
    body = "\n\n---\n\n".join(f'# "file.md"\n{text}\n' for text in documents)
    return f"Attached document(s):\n```md{body}\n```\n"


@pytest.mark.parametrize(
    ("sent", "stored"),
    [
        (f"{FILES}<user_query>\n{BEES}\n</user_query>", BEES),
        (f"{FILES}\n{BEES}", BEES),
        (f"{FILES}\n{LISTED}{BEES}", BEES),
        (f'Use this.\n<context>\n<source id="1">Lunch is at noon.</source>\n</context>\n{BEES}', BEES),
        (LISTED + BEES, BEES),
        ([{"type": "text", "text": LISTED}, {"type": "text", "text": BEES}], BEES),
        (f"{BEES}\n\n#### Code Interpreter\n\nYou have access to a Python code interpreter.", BEES),
        (librechat("Lunch is at noon.") + BEES, BEES),
        (librechat("Run:\n\n```\nmake\n```\n\nLunch is at noon.", "Tea is at four.") + BEES, BEES),
        (librechat("Lunch is at noon.") + FENCED, FENCED),
        (librechat("Lunch is at noon."), None),
        ("Attached document(s):\n```md\nLunch is at noon, and the file was cut off", None),
        (LISTED, None),
        ("Attached document(s): the lease, which ends in May.",) * 2,
        ("My parser chokes on the <attached_files> tag.",) * 2,
    ],
)
def test_only_what_the_user_typed_is_stored(chat, sent, stored):
    message = {"role": "user", "content": sent}
    chat.send(message)
    chat.send(message, ASKED)
    assert chat.texts() == ([stored] if stored else [])


@pytest.mark.parametrize("order", ["Add Details", "More Concise"])
def test_a_regeneration_button_asks_the_question_again(chat, order):
    chat.send(BEES)
    assert "bees" in chat.send(BEES, ASKED, order)["content"]
    assert chat.texts() == [BEES]


@pytest.mark.parametrize(
    "inserted", ["[CONVERSATION SUMMARY]\nThe user lives in Hull.", "# AGENTS.md\n\nThe port is 81."]
)
def test_a_message_that_the_client_inserted_is_not_stored(chat, inserted):
    chat.send(inserted, BEES)
    assert chat.texts() == [BEES]
