"""Small files in every format that is imported, built in memory."""

import io
import json

from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from api.importers import read_file
from api.importers.archive import pack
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


def read(data, name, **settings):
    data = data.encode() if isinstance(data, str) else data
    parcels = read_file(data, name, RuntimeConfig(**settings))
    return [message for parcel in parcels for message in parcel.messages]


def texts(data, name, **settings):
    return [message.text for message in read(data, name, **settings)]


def pdf(*pages, password=None):
    """Each page is a list of lines."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for lines in pages:
        page = writer.add_blank_page(595, 842)
        fonts = DictionaryObject({NameObject("/F1"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        content = ContentStream(None, writer)
        shown = " ".join(f"({line}) Tj T*" for line in lines)
        content.set_data(f"BT /F1 11 Tf 14 TL 60 780 Td {shown} ET".encode())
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
