import pytest

from tests.api.http.test_imports import SPACE, upload
from tests.support import app_client

FAQ = """Question,Answer
Can I pay by invoice?,No.
Can I pay by card?,Yes.
How do I log in?,"1. Knock.
2. Wait."
"""


@pytest.fixture
def client():
    with app_client() as client:
        yield client


def ask(client, text):
    reply = client.post(f"{SPACE}/chat", json={"text": text, "ask": True}).json()
    return reply["answer"], [each["quote"] for each in reply["citations"]]


def test_a_faq_answers_its_own_questions_with_that_entry_alone(client):
    upload(client, "faq.csv", FAQ)
    assert ask(client, "can i pay by invoice") == ("No", ["No."])
    assert ask(client, "How do I log in?") == (None, ["1. Knock.\n2. Wait."])
    assert ask(client, "Can I pay by cheque?")[0] is None
    assert ask(client, "When can I pay by card?")[0] is None


def test_one_question_in_two_places_gets_both_entries_and_no_short_answer(client):
    upload(client, "a.md", "# Oslo\n## Can I park?\nYes.\n# Bergen\n## Can I park?\nNo.")
    answer, quotes = ask(client, "Can I park?")
    assert (answer, sorted(quotes)) == (None, ["No.", "Yes."])


def test_a_quote_brings_the_rest_of_its_procedure(client):
    steps = "Descale the kettle monthly.\n\nFill it with vinegar.\n\nRinse it twice."
    upload(client, "a.md", f"# Kitchen\n{steps}\n# Hall\nHang up coats.")
    assert ask(client, "descale kettle") == (None, [steps])
