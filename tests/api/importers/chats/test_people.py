"""Mail, Slack and WhatsApp keep who spoke, and when."""

import json

import pytest

from api.importers import BrokenFileError
from api.importers.archive import pack
from tests.api.importers.samples import MBOX, SLACK, WHATSAPP, notes, read


def said(data, name, options=None):
    return [(m.speaker, m.at.isoformat(timespec="minutes"), m.text) for m in read(data, name, options)]


def test_mail_is_decoded_and_a_reply_does_not_repeat_what_it_quotes():
    assert said(MBOX, "inbox.mbox") == [
        ("Ada Okafor", "2025-03-03T09:00+01:00", "The Zürich garage costs €45.\nFrom April."),
        ("Bräm", "2025-03-04T10:00+00:00", "Make that 50."),
    ]
    assert len({(message.session, message.title) for message in read(MBOX, "inbox.mbox")}) == 1


HEAD = "From: a@example.org\nDate: 3 Mar 2025 09:00 +0000\n"
MIXED = f"{HEAD}Content-Type: multipart/mixed; boundary=b\n\n--b\n\nHi.\n"


def test_an_attachment_is_reported():
    mail = f"{MIXED}--b\nContent-Disposition: attachment; filename=x.txt\n\nFile.\n--b--\n"
    assert (said(mail, "a.eml")[0][2], notes(mail, "a.eml")) == ("Hi.", ["attachment 'x.txt' left out"])


@pytest.mark.parametrize(
    ("mail", "problem"),
    [(MIXED, "cut short"), (MIXED.replace("mixed", "encrypted"), "encrypted"), ("Words.", "no From line")],
)
def test_unreadable_mail_names_the_cause(mail, problem):
    with pytest.raises(BrokenFileError, match=problem):
        read(mail, "a.eml")


@pytest.mark.parametrize(
    "export",
    [
        WHATSAPP,
        WHATSAPP.replace(", 09:01", ",  09:01"),
        "3/3/25, 9:01\u202fAM - Ada: The door code is 1234\nMind the step\n"
        "3/13/25, 11:05 PM - Bram: Note: I am on call",
        "[03.03.25, 09:00:00] Team: \u200eMessages are encrypted.\n"
        "[03.03.25, 09:01:00] Ada: The door code is 1234\n"
        "Mind the step\n\u200e[04.03.25, 10:00:00] Bram: \u200eimage omitted\n"
        "[13.03.25, 23:05:00] ~\u202fBram: Note: I am on call \u200e<This message was edited>",
    ],
    ids=["Android", "padded", "American", "iPhone"],
)
def test_whatsapp(export):
    assert said(export, "chat.txt") == [
        ("Ada", "2025-03-03T09:01", "The door code is 1234\nMind the step"),
        ("Bram", "2025-03-13T23:05", "Note: I am on call"),
    ]
    assert notes(export, "chat.txt") == []


def test_dates_that_read_either_way_are_reported_and_can_be_set():
    export = "04/03/2025, 10:00 - Ada: Hello"
    assert "read as day/month; --date-order mdy" in notes(export, "chat.txt")[0]
    assert said(export, "chat.txt", {"date_order": "mdy"})[0][1] == "2025-04-03T10:00"


def test_a_log_is_no_chat():
    assert read("2025-03-03 09:00 - ERROR: disk full", "a.txt")[0].role == "document"


def test_slack():
    assert said(pack({name: json.dumps(value).encode() for name, value in SLACK.items()}), "slack.zip") == [
        ("Ada Okafor", "2023-11-14T22:13+00:00", "@Bram the R&D wiki (https://example.org) has moved"),
    ]


def test_a_forwarded_mail_keeps_what_it_forwards():
    head = "From: a@example.org\nSubject: Fwd: Gate\nReferences: <1@example.org>\n\n"
    [message] = read(f"{head}FYI\n\nFrom: HR\nDate: Monday\n\nThe code is 4411.\n", "a.eml")
    assert message.text.endswith("The code is 4411.")


def test_a_mailbox_with_old_mac_line_ends_keeps_every_mail():
    assert read(MBOX.replace("\n", "\r"), "a.mbox") == read(MBOX, "a.mbox")


def test_padded_lines_do_not_keep_a_mail_encoded():
    mail = "From: a@example.org\nContent-Transfer-Encoding: quoted-printable \n\nThe caf=C3=A9 op= \nens.\n"
    assert [message.text for message in read(mail, "a.eml")] == ["The café opens."]
