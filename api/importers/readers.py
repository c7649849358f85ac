"""Which reader a file goes to."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from api.importers.chats import are_chats, read_chats, within_limit
from api.importers.chats.claude import is_project, read_project
from api.importers.chats.mail import read_mail
from api.importers.chats.slack import is_slack_day, read_slack
from api.importers.chats.whatsapp import is_whatsapp, read_whatsapp
from api.importers.decoding import decode, tidy
from api.importers.delimited import read_delimited
from api.importers.faq import json_faq
from api.importers.html import html_as_markdown
from api.importers.jsontext import check_depth, parse_values
from api.importers.markdown import read_markdown
from api.importers.office import read_office
from api.importers.pages import read_html
from api.importers.parcel import BrokenFileError, Entry, Export, Parcel, UnsupportedFileError
from api.importers.passages import Document, Section, passages
from api.importers.pdf import read_pdf
from api.importers.reading import Allowance, Options
from api.importers.text import is_rst, read_text
from runtime.store.export_format import read_lines
from runtime.store.exports import is_export
from vault.errors import InvalidInputError


def _read_rst(text: str, allowance: Allowance) -> Document:
    from api.importers.rst import read_rst  # docutils is slow to import, and most servers never need it

    return read_rst(text, allowance)


_TEXTS: dict[str, Callable[[str, Allowance], Document]] = {
    **dict.fromkeys((".txt", ".text"), read_text),
    ".rst": _read_rst,
    **dict.fromkeys((".md", ".markdown", ".mdx"), read_markdown),
    **dict.fromkeys((".csv", ".tsv"), read_delimited),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
}
_JSON = (".json", ".jsonl", ".ndjson")
OFFICE = (".docx", ".pptx", ".xlsx", ".xlsm")
_MAIL = (".eml", ".mbox")
SUFFIXES = frozenset({*_TEXTS, *_JSON, *OFFICE, *_MAIL, ".pdf"})
"""What is picked from a folder or a zip."""

ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAILBOX = re.compile(rb"From \S+ .*\d\d:\d\d.*\r?\n[\w-]+: ")
_TAGGED = re.compile(r"</(?:p|li|div)>|<br ?/?>|<a href=")
_UNREAD = "this kind of file is not read; save it as PDF, Markdown, CSV or text, or as DOCX, PPTX or XLSX"


def read_one(
    data: bytes, name: str, allowance: Allowance, options: Options, names: Mapping[str, str]
) -> Parcel:
    suffix = ".rst" if name.endswith(".rst.txt") else PurePosixPath(name).suffix.lower()
    if not data:
        raise UnsupportedFileError("the file is empty")
    if data.startswith(b"%PDF-") or suffix == ".pdf":
        return _document(read_pdf(data, allowance, options.progress), name, allowance, options)
    if data.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise BrokenFileError("the file needs a password; save a copy without one")
    if data.startswith(_OLD_OFFICE) or suffix in (".rtf", ".doc", ".xls", ".ppt", ".msg"):
        raise UnsupportedFileError(_UNREAD)
    if data.startswith(ZIP) or suffix in OFFICE:
        return _document(read_office(data, allowance), name, allowance, options)
    if suffix in _MAIL or (suffix not in SUFFIXES and _MAILBOX.match(data)):
        notes: list[str] = []
        parcel = _chat(read_mail(data, name, allowance, notes), name, allowance, notes)
        return replace(parcel, is_document=suffix == ".eml")
    if suffix not in SUFFIXES and _looks_binary(data):
        raise UnsupportedFileError(_UNREAD)
    if not is_export(data[:4096]):  # what a store wrote must go back into one, whatever its size
        allowance.check_bytes(len(data))
    text = decode(data)
    if is_export(text[:4096].encode()):
        return _read_export(text, name, allowance.config.max_json_depth)
    text = tidy(text)
    if suffix in _JSON or (suffix not in _TEXTS and _looks_like_json(text)):
        return _read_json(parse_values(text, allowance), name, allowance, options, names)
    read = _TEXTS.get(suffix, read_text)
    if read is read_text and is_whatsapp(text):
        entries, notes = read_whatsapp(text, options.date_order, allowance)
        return _chat(entries, name, allowance, notes)
    if suffix in (".txt", "") and is_rst(text):
        read = _read_rst
    return _document(read(text, allowance), name, allowance, options)


def _read_json(
    values: Sequence[tuple[int, Any]],
    name: str,
    allowance: Allowance,
    options: Options,
    names: Mapping[str, str],
) -> Parcel:
    top = values[0][1] if len(values) == 1 else [value for _, value in values]
    if are_chats(values):
        return _chat(read_chats(values), name, allowance)
    if is_slack_day(top):
        return _chat(read_slack(top, PurePosixPath(name).parent.name, names), name, allowance)
    if projects := list(filter(is_project, top if isinstance(top, list) else [top])):
        entries = (entry for project in projects for entry in read_project(project, allowance))
        return replace(_chat(entries, name, allowance), is_document=True)
    if next(json_faq(top), None):
        return _document(Document(json_faq(top)), name, allowance, options)
    if PurePosixPath(name).name.startswith("manifest"):
        raise UnsupportedFileError("a manifest only lists files; download those, and import their folder")
    raise UnsupportedFileError(
        "the JSON is not a ChatGPT, Claude, Slack, OpenAI messages or ShareGPT conversation, a FAQ, "
        "or a Fieldwalk export"
    )


def _document(document: Document, name: str, allowance: Allowance, options: Options) -> Parcel:
    document = replace(document, sections=(_without_tags(each, allowance) for each in document.sections))
    if not (entries := allowance.take(passages(document, name, options))):
        raise UnsupportedFileError("; ".join(["the file holds no text", *document.notes]))
    return Parcel(name, entries, is_document=True, notes=document.notes)


def _without_tags(section: Section, allowance: Allowance) -> Section:
    """Help desks export a FAQ's answers as HTML."""
    is_html = "question" in section.metadata and _TAGGED.search(section.text) and "`" not in section.text
    return replace(section, text=html_as_markdown(section.text, allowance)) if is_html else section


def _chat(said: Iterable[Entry], name: str, allowance: Allowance, notes: Sequence[str] = ()) -> Parcel:
    if not (entries := allowance.take(within_limit(said, allowance.config.max_text_chars))):
        raise UnsupportedFileError("the conversations hold no messages")
    return Parcel(name, entries, notes=notes)


def _read_export(text: str, name: str, max_depth: int) -> Parcel:
    """Checked here and restored as it is: tidying would change the memories."""
    check_depth(text, max_depth)
    lines, warnings = text.split("\n"), list[str]()
    try:
        ids = [line.id for _, line in read_lines(lines, warnings.append) if line.type == "memory"]
    except InvalidInputError as error:
        raise BrokenFileError(str(error)) from error
    return Parcel(name, export=Export(lines, ids), notes=[f"warning: {each}" for each in warnings])


def _looks_binary(data: bytes) -> bool:
    return b"\0\0\0" in data[:1024] or data.startswith((b"\xff\xd8\xff", b"GIF8", b"\x1f\x8b"))


def _looks_like_json(text: str) -> bool:
    return "".join(text[:200].split()).lstrip("[").startswith('{"')
