"""Small files in every format that is imported, built in memory."""

import io
import json
from datetime import datetime

from docx import Document
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from api.importers import read_file
from api.importers.archive import pack
from api.importers.reading import Options
from runtime.config import RuntimeConfig

HANDBOOK = """# Handbook

Welcome to the café.

## Leave

Everyone gets 27 days of paid leave.

## Parking

The gate code is 4411.
"""
STAFF = (
    'name,role,salary\nZoë Brandt,nurse,41200\nTomás Ruiz,"porter, nights",28000\nAda Okafor,surgeon,98000\n'
)
START = 1_700_000_000
LIMITS = [("City", "Hotel", "Meals"), ("Paris", "", "55"), ("Berlin", "150", "45")]
LIMIT_ROWS = "City: Paris; Meals: 55\n\nCity: Berlin; Hotel: 150; Meals: 45"
PAGE = """<!doctype html><title>Leave | Intranet</title>
<link rel="canonical" href="https://example.org/leave">
<nav><a href="/">Home</a></nav><script>var days = 99;</script>
<main><h1>Leave</h1><p>Everyone gets <b>27</b> days.<!-- It was 25. -->
<section id="booking"><h2>How to book<a class="headerlink" href="#booking">¶</a></h2>
<p>Do this:<ol><li>Open <a href="https://example.org/hr">the portal</a>.<li>Pick days.</ol>
<pre>book --days 3\n# done</pre><p hidden>Draft.</section></main><footer>Imprint</footer>
"""
MBOX = """From ada@example.org Mon Mar  3 09:00:00 2025
From: Ada Okafor <ada@example.org>
Subject: Parking
Message-ID: <1@example.org>
Date: Mon, 03 Mar 2025 09:00:00 +0100
Content-Type: text/plain; charset=utf-8
Content-Transfer-Encoding: quoted-printable

The Z=C3=BCrich gar=
age costs =E2=82=AC45.
>From April.

From bram@example.org Tue Mar  4 10:00:00 2025
From: =?utf-8?q?Br=C3=A4m?= <bram@example.org>
Subject: Re: Parking
In-Reply-To: <1@example.org>
Date: Tue, 04 Mar 2025 10:00:00 +0000
Content-Type: text/html

<p>Make that 50.</p><p>On Monday, Ada wrote:</p><blockquote>The garage costs 45.</blockquote>
"""
WHATSAPP = """03/03/2025, 09:00 - Messages and calls are end-to-end encrypted.
03/03/2025, 09:01 - Ada: The door code is 1234
Mind the step
04/03/2025, 10:00 - Bram: <Media omitted>
13/03/2025, 23:05 - Bram: Note: I am on call
"""


def parcels(data, name, options=None, **settings):
    data = data.encode() if isinstance(data, str) else data
    return read_file(data, name, RuntimeConfig(**settings), Options(**options or {}))


def read(data, name, options=None, **settings):
    return [message for parcel in parcels(data, name, options, **settings) for message in parcel.messages]


def notes(data, name):
    return [note for parcel in parcels(data, name) for note in parcel.notes]


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def docx(limits=LIMITS):
    document = Document()
    document.core_properties.modified = datetime(2025, 3, 1)
    document.add_heading("Staff guide", 0)
    document.add_heading("Laptops", 1)
    document.add_paragraph("To get one:")
    for step in ("Ask Zoë.", "Sign the form."):
        document.add_paragraph(step, "List Number")
    document.add_heading("Limits", 1)
    table = document.add_table(len(limits), 3)
    for row, values in zip(table.rows, limits, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    return saved(document)


def texts(data, name, **settings):
    return [message.text for message in read(data, name, **settings)]


def pdf(*pages, password=None):
    """Each page is a list of lines, or its drawing commands."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for lines in pages:
        page = writer.add_blank_page(595, 842)
        fonts = DictionaryObject({NameObject("/F1"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        content = ContentStream(None, writer)
        shown = " ".join(f"({line}) Tj T*" for line in lines)
        drawn = lines if isinstance(lines, str) else f"BT /F1 11 Tf 14 TL 60 780 Td {shown} ET"
        content.set_data(drawn.encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="RC4-128")
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def chatgpt_node(parent, role, text, second, **extra):
    content = {"content_type": "text", "parts": [text]}
    message = {"author": {"role": role}, "create_time": START + second, "content": content}
    return {"parent": parent, "message": message | extra}


def chatgpt(*later):
    """A conversation whose first message was edited, followed by the `later` user messages."""
    mapping = {
        "root": {"parent": None, "message": None},
        "prompt": chatgpt_node("root", "system", "Be brief.", 0),
        "old": chatgpt_node("prompt", "user", "I keep two goats.", 1),
        "new": chatgpt_node("prompt", "user", "I keep three goats.", 2),
        "call": chatgpt_node("new", "assistant", "search('goats')", 3, recipient="browser"),
        "page": chatgpt_node("call", "tool", "Goats, an overview", 4),
        "0": chatgpt_node("page", "assistant", "Goats like company【4:1†source】.", 5),
    }
    for number, text in enumerate(later, 1):
        mapping[str(number)] = chatgpt_node(str(number - 1), "user", text, 60 * number)
    mapping["dropped"] = chatgpt_node("old", "assistant", "Two is a pair.", 9000)
    return [{"id": "c1", "title": "Goats", "current_node": str(len(later)), "mapping": mapping}]


def claude(*later):
    def message(uuid, parent, sender, text, second):
        at = f"2024-05-01T12:00:{second:02}+02:00"
        parts = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": text}]
        return {
            "uuid": uuid,
            "parent_message_uuid": parent,
            "sender": sender,
            "created_at": at,
            "content": parts,
        }

    messages = [
        message("ask", "00000000-0000-4000-8000-000000000000", "human", "I play the viola.", 1),
        message("retried", "ask", "assistant", "A violin, lovely.", 2),
        message("0", "ask", "assistant", "A viola, lovely.", 3),
        *(message(str(n), str(n - 1), "human", text, 3 + n) for n, text in enumerate(later, 1)),
    ]
    return [{"uuid": "c2", "name": "Music", "chat_messages": messages}]


def openai(*later):
    turns = [("system", "Be brief."), ("user", "I row on Sundays."), ("assistant", "Good exercise.")]
    turns += [("user", text) for text in later]
    first = {"messages": [{"role": role, "content": text} for role, text in turns]}
    return [first, {"messages": [{"role": "user", "content": "My kettle is red."}]}]


def sharegpt(*later):
    turns = [
        ("human", "I bake rye bread."),
        ("function_call", "{}"),
        ("observation", "[]"),
        ("gpt", "Tasty."),
    ]
    turns += [("human", text) for text in later]
    return [{"conversations": [{"from": author, "value": text} for author, text in turns]}]


def jsonl(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def export_zip(conversations):
    files = {"conversations.json": json.dumps(conversations), "user.json": '{"email": "a@example.org"}'}
    return pack({name: text.encode() for name, text in files.items()} | {"file-1.png": b"\x89PNG"})


SLACK = {
    "users.json": [{"id": "U1", "real_name": "Ada Okafor"}, {"id": "U2", "profile": {"real_name": "Bram"}}],
    "channels.json": [{"id": "C1", "name": "general"}],
    "general/2023-11-14.json": [
        {"type": "message", "subtype": "channel_join", "user": "U2", "ts": f"{START}.1", "text": "joined"},
        {
            "type": "message",
            "user": "U1",
            "ts": f"{START}.2",
            "text": "<@U2> the <https://example.org|R&amp;D wiki> has moved",
        },
    ],
}
PORTAL = {
    "report.html": b"<p>Your export</p>",
    "Financial/Payments.csv": b"card,amount\nVisa,20",
    "User Online Activity/Conversations_1-chatgpt-0001.zip": export_zip(chatgpt()),
}
PROJECT = {
    "uuid": "p1",
    "name": "Band",
    "docs": [{"filename": "set.md", "content": "# Set\nWe open with Fig."}],
}
