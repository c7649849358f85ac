"""Mail: one message in an `.eml` file, or many in an mbox. A thread is a session."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage

from api.importers.chats.fields import label
from api.importers.decoding import decode, storable
from api.importers.html import html_as_markdown
from api.importers.parcel import BrokenFileError, Entry, UnsupportedFileError, fingerprint
from api.importers.prose import trimmed
from api.importers.reading import Allowance
from fieldwalk.values import Message

_SEPARATOR = re.compile(rb"^From \S+ +.*\d\d:\d\d.*\r?\n", re.MULTILINE)
_OPENING = re.compile(rb"\A(?:\xef\xbb\xbf|\s)+")
# Gateways pad lines, and the parser would then leave a body encoded.
_PADDED = re.compile(rb"(^Content-Transfer-Encoding: *[\w-]+|=)[ \t]++(?=\r?$)", re.MULTILINE | re.IGNORECASE)
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_QUOTED = re.compile(r"^(?:(?:On .{0,200}\n)?.{0,200}:\n+)?(?:>.*\n)+", re.MULTILINE)
_EARLIER_MAIL = re.compile(r"^(?:-+ ?Original Message ?-+|(?:_{10,}\n+)?From: .*\n+(?:Sent|Date): .*)$", re.M)
_PREFIX = re.compile(r"\A(?:(?:re|aw|sv): *)+", re.IGNORECASE)
_FORWARD = re.compile(r"(?:fwd?|wg|tr|rv):", re.IGNORECASE)


def read_mail(data: bytes, name: str, allowance: Allowance, notes: list[str]) -> Iterator[Entry]:
    """What is left out is added to `notes`."""
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    marks = list(_SEPARATOR.finditer(data))
    if not marks or _OPENING.sub(b"", data[: marks[0].start()]) or name.lower().endswith(".eml"):
        yield from _read_one(data, name, allowance, notes)
        return
    ends = [mark.start() for mark in marks[1:]] + [len(data)]
    for number, (mark, end) in enumerate(zip(marks, ends, strict=True), 1):
        try:
            allowance.check_bytes(end - mark.end())
            unescaped = re.sub(rb"(?m)^>(>*From )", rb"\1", data[mark.end() : end])
            yield from _read_one(unescaped, name, allowance, notes)
        except UnsupportedFileError as error:
            notes.append(f"message {number} left out: {error.cause}")
        except BrokenFileError as error:
            raise error.within(f"message {number}") from error


def _read_one(data: bytes, name: str, allowance: Allowance, notes: list[str]) -> list[Entry]:
    allowance.check_bytes(len(data))
    allowance.check_elements(data.count(b"\n"), "lines", light=True)
    allowance.check_elements(data.count(b"\n--") * 10, "lines")
    try:
        mail = message_from_bytes(_PADDED.sub(rb"\1", _OPENING.sub(b"", data)), policy=policy.default)
        if "from" not in mail:
            raise BrokenFileError("not a mail message: it has no From line")
        text, subject = _body(mail, allowance), " ".join(storable(str(mail["subject"] or "")).split())[:200]
        sender = next(iter(mail["from"].addresses), None)
        speaker = label(sender and (sender.display_name or sender.addr_spec))
        at = mail["date"].datetime if "date" in mail else None
        own, earlier = (
            label(str(mail["message-id"] or "")),
            str(mail["references"] or mail["in-reply-to"] or "").split(),
        )
        attached = [storable(found) for part in mail.iter_attachments() if (found := part.get_filename())]
    except BrokenFileError:
        raise
    except Exception as error:  # on damaged headers the parser raises nearly every built-in type
        raise BrokenFileError(f"the mail is damaged ({error!r:.80})") from error
    notes += [f"attachment {found!r:.80} left out" for found in attached]
    if at is None:
        notes.append(f"{subject!r:.60} has no readable date, and is dated today")
    if (earlier or _PREFIX.match(subject)) and not _FORWARD.match(subject):
        # What a reply quotes was said by someone else, at another time.
        text = _QUOTED.sub("", _EARLIER_MAIL.split(text, 1)[0] + "\n")
    if not (text := text.strip() or subject):
        raise UnsupportedFileError("the mail holds no text")
    title = _PREFIX.sub("", subject) or None
    session = f"mail-{fingerprint([label(earlier[0]) if earlier else own or title])[:16]}"
    said = Message(text, own or name, speaker, session=session, at=at, title=title, metadata={"file": name})
    return [Entry(said, ("mail", own, speaker, str(at), title, text))]


def _body(mail: EmailMessage, allowance: Allowance) -> str:
    part = mail.get_body(("plain", "html"))
    payload = part.get_payload(decode=True) if part is not None else None
    if mail.get_content_type() in _ENCRYPTED or (
        isinstance(payload, bytes) and payload.lstrip().startswith(b"-----BEGIN PGP MESSAGE")
    ):
        raise UnsupportedFileError("the mail is encrypted; save a decrypted copy")
    if any("Boundary" in type(defect).__name__ for each in mail.walk() for defect in each.defects):
        raise BrokenFileError("the mail is cut short")
    if part is None or not isinstance(payload, bytes):
        return ""
    text = (part.get_content() if part.get_content_charset() else decode(payload)).replace("\r\n", "\n")
    if part.get_content_subtype() == "html":
        return storable(html_as_markdown(text, allowance))
    if str(part.get_param("format")).lower() == "flowed":
        text = re.sub(
            r"(?m)^(?!>|-- $)(.*) \n(?=.)", r"\1" if part.get_param("delsp") == "yes" else r"\1 ", text
        )
    return trimmed(storable(text))
