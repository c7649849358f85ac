"""ChatGPT's export: each conversation is a tree, with a branch per edit or regenerated reply."""

import re
from collections.abc import Iterator, Mapping

from api.importers.chats.fields import Record, branch, expect, known_role, label, moment, spoken_text
from api.importers.parcel import Entry, fingerprint
from fieldwalk.values import Message

# Footnote and widget markers that only ChatGPT's own page can draw. An entity marker holds a name to keep.
_ENTITY = re.compile('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')
_MARKER = re.compile("【[^【】†]{1,20}†[^【】]{0,200}】| ?\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]")


def read_chatgpt(conversation: Record) -> Iterator[Entry]:
    mapping = expect(conversation["mapping"], dict, "'mapping'")
    nodes = {key: expect(node, dict, f"node {key!r:.40}") for key, node in mapping.items()}
    title, at = label(conversation.get("title")), moment(conversation.get("create_time"))
    own_id = label(conversation.get("conversation_id") or conversation.get("id"))
    session = f"chatgpt-{own_id or fingerprint([title, str(at)])[:16]}"
    for key in _live_branch(nodes, label(conversation.get("current_node"))):
        message = expect(nodes[key].get("message"), dict, f"message {key!r:.40}")
        at = moment(message.get("create_time")) or at
        role = known_role(expect(message.get("author"), dict, "'author'").get("role")) if message else None
        if role in ("user", "assistant") and (text := _visible_text(message, role)):
            about = {"conversation": title} if title else {}
            said = Message(text, ref=label(key), role=role, session=session, at=at, metadata=about)
            yield Entry(said, (session, key, text))


def _live_branch(nodes: Mapping[str, Record], current: str | None) -> list[str]:
    parents = {key: label(node.get("parent")) for key, node in nodes.items()}
    if current is None or current not in nodes:
        leaves = nodes.keys() - parents.values() or nodes.keys()
        newest_last = sorted((key for key in nodes if key in leaves), key=lambda key: _written(nodes[key]))
        return branch(parents, newest_last[-1]) if newest_last else []
    return branch(parents, current)


def _written(node: Record) -> float:
    at = moment(expect(node.get("message"), dict, "'message'").get("create_time"))
    return at.timestamp() if at else 0


def _visible_text(message: Record, role: str) -> str:
    metadata = expect(message.get("metadata"), dict, "'metadata'")
    if metadata.get("is_visually_hidden_from_conversation") or message.get("recipient") not in (None, "all"):
        return ""
    text = spoken_text(expect(message.get("content"), dict, "'content'").get("parts"))
    return _MARKER.sub("", _ENTITY.sub(r"\1", text)).strip() if role == "assistant" else text
