"""Claude's export: a list of messages per conversation, which newer exports link into a tree."""

from collections.abc import Iterator
from dataclasses import replace

from api.importers.chats.fields import Record, branch, expect, known_role, label, moment, spoken_text
from api.importers.markdown import read_markdown
from api.importers.parcel import BrokenFileError, Entry, fingerprint
from api.importers.passages import Document, Section, passages
from api.importers.reading import Allowance, Options
from api.importers.text import read_text
from fieldwalk.values import Message


def read_claude(conversation: Record) -> Iterator[Entry]:
    title, at = label(conversation.get("name")), moment(conversation.get("created_at"))
    session = f"claude-{label(conversation.get('uuid')) or fingerprint([title, str(at)])[:16]}"
    for message in _live_branch(conversation):
        at = moment(message.get("created_at")) or at
        ref, role = label(message.get("uuid")), known_role(message.get("sender"))
        for entry in _attachments(message):
            yield Entry(replace(entry.message, session=session, at=at), (session, ref, *entry.identity))
        if role != "machinery" and (text := _text(message)):
            about = {"conversation": title} if title else {}
            said = Message(text, ref=ref, role=role, session=session, at=at, metadata=about)
            yield Entry(said, (session, ref, text))


def _text(message: Record) -> str:
    if not message.keys() & {"content", "text"}:
        raise BrokenFileError(f"message {label(message.get('uuid'))!r} has no 'text' or 'content'")
    # Where there are parts, `text` also holds the model's reasoning and placeholders for tool calls.
    return spoken_text(message.get("content") or message.get("text"))


def _live_branch(conversation: Record) -> list[Record]:
    listed = expect(conversation["chat_messages"], list, "'chat_messages'")
    messages: list[Record] = [expect(item, dict, f"message {n}") for n, item in enumerate(listed, 1)]
    by_id = {key: message for message in messages if (key := label(message.get("uuid")))}
    parents = {key: label(message.get("parent_message_uuid")) for key, message in by_id.items()}
    if not any(parent in by_id for parent in parents.values()):
        return messages
    leaf = label(conversation.get("current_leaf_message_uuid"))
    if leaf is None or leaf not in by_id:
        inner = set(parents.values())
        leaves = [key for key in by_id if key not in inner] or list(by_id)
        leaf = max(reversed(leaves), key=lambda key: str(moment(by_id[key].get("created_at")) or ""))
    return [by_id[key] for key in branch(parents, leaf)]


def _attachments(message: Record) -> Iterator[Entry]:
    """Claude turns a long paste into an attachment, so these are part of what the user said."""
    for item in expect(message.get("attachments"), list, "'attachments'"):
        attachment = expect(item, dict, "an attachment")
        name = label(attachment.get("file_name")) or "attachment"
        whole = Document([Section(spoken_text(attachment.get("extracted_content")))])
        for entry in passages(whole, name, Options()):
            yield Entry(entry.message, entry.first_identity or entry.identity)


def is_project(value: object) -> bool:
    return (
        isinstance(value, dict)
        and isinstance(value.get("docs"), list)
        and bool(value.keys() & {"uuid", "prompt_template"})
    )


def read_project(project: Record, allowance: Allowance) -> Iterator[Entry]:
    """A project's description and files. Its instructions are a system prompt, and are left out."""
    if project.get("is_starter_project"):  # Claude's own guide, in every account
        return
    title = label(project.get("name")) or "project"
    about = Document(
        [Section(spoken_text(project.get("description")))], title, moment(project.get("created_at"))
    )
    yield from passages(about, title, Options())
    for item in project["docs"]:
        file = expect(item, dict, "a project's file")
        name = f"{title}/{label(file.get('filename') or file.get('file_name')) or 'file'}"
        read = read_markdown if name.endswith(".md") else read_text
        document = read(spoken_text(file.get("content")), allowance)
        yield from passages(
            replace(document, at=document.at or moment(file.get("created_at"))), name, Options()
        )
