"""Telling what a user typed from what their client sent on its own: title jobs and file context."""

import json
import re
from collections.abc import Sequence

from runtime.llm.prompt import ChatMessage, text_of

HEAD_CHARS = 600  # a job says what it wants before it quotes the conversation
TITLE_WORDS = 6

_PRODUCT = r"\b(?:title|tags|follow-up (?:questions|prompts)|search queries)\b"
_CHAT = (
    r"\b(?:(?:this|the|our|following|above) (?:conversation|chat)"
    r"(?! (?:app|class|room|club|with (?:my|our)|(?:I|we) had)\b)|chat history)\b"
)
_ORDER = (
    r"(?:^|[.:,\n]\s*)(?:please\s+)?"
    r"(?:generate|create|provide|write|suggest|give|summari[sz]e|analy[sz]e|come up with)\b"
)
_JOB = re.compile(rf"{_ORDER}(?=(?:[^.]|\d\.){{0,200}}{_PRODUCT})(?=[^.]{{0,200}}{_CHAT})", re.IGNORECASE)
_TEMPLATED_JOB = re.compile(
    rf"### Task:\s*(?:{_ORDER}|Generate|Suggest)[^\n]*{_PRODUCT}|### Task:.*<(?:chat_history|type)>",
    re.DOTALL,
)
_FIRST_USER_LINE = re.compile(r"^[|> ]*(?:user|human):\s*\"?(.+)", re.IGNORECASE | re.MULTILINE)


def typed(text: str) -> str:
    """The user's own words, without the retrieved files that Open WebUI wraps around them."""
    if not text.lstrip().startswith("### Task:") or "</context>" not in text:
        return text
    rest = text.rpartition("</context>")[2]
    return rest.replace("<user_query>", "").partition("</user_query>")[0].strip()


def is_job(conversation: Sequence[ChatMessage]) -> bool:
    """Whether the request asks for a title, tags or the like about a chat, and is no turn of one."""
    order = typed(text_of(conversation[-1])).lstrip()
    systems = [text for m in conversation if m["role"] == "system" and len(text := text_of(m)) <= HEAD_CHARS]
    return reads_as_job(order) or any(_JOB.match(text) for text in systems)


def reads_as_job(text: str) -> bool:
    return bool(_JOB.search(text[:HEAD_CHARS]) or _TEMPLATED_JOB.match(text[: 10 * HEAD_CHARS]))


def reply_without_llm(conversation: Sequence[ChatMessage]) -> str:
    """The chat's first words as its title, and an empty list for anything else."""
    order = "\n".join(text_of(message) for message in conversation)
    for key in ("tags", "follow_ups", "queries"):
        if f'"{key}"' in order:
            return json.dumps({key: []})
    quoted = _FIRST_USER_LINE.search(order)
    opening = quoted[1] if quoted else next((text_of(m) for m in conversation if m["role"] == "user"), "")
    title = (
        "New chat" if reads_as_job(opening) else " ".join(opening.split()[:TITLE_WORDS])[:80].rstrip('.,"')
    )
    return json.dumps({"title": title}, ensure_ascii=False) if '"title"' in order else title
