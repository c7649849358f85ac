"""Requests that a client makes on its own, such as for a title or a summary of a chat.

They are known by their wording, or by a non-empty `X-Fieldwalk-Task` header. They read and store no memory,
and go to the LLM as they are. Without an LLM, a title is the chat's first words.
"""

import json
import re
from collections.abc import Sequence

from api.openai.wrappers import typed
from runtime.reply.llm.prompt import ChatMessage, text_of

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
# Open WebUI's default templates, for a connection that does not name its task in a header.
_TEMPLATED_JOB = re.compile(
    rf"### Task:\s*(?:{_ORDER}|Generate|Suggest)[^\n]*{_PRODUCT}"
    r"|### Task:.*<(?:chat_history|type)>"
    r"|### Task:\s*Summari[sz]e the (?:conversation|chat)"
    r"|Your task is to reflect the speaker's"
    r"|You have been provided with a set of responses",
    re.DOTALL,
)
_TEMPLATED_SYSTEM = re.compile(
    r"Available Tools: .*\nYour task is to choose|You are Open WebUI's private", re.DOTALL
)
_QUOTED_CHAT = re.compile(
    r"<chat_history>|^(?:### Previous Summary|Existing memories|History|Query):", re.MULTILINE
)
_FIRST_USER_LINE = re.compile(r"^[|> ]*(?:user|human):\s*\"?(.+)", re.IGNORECASE | re.MULTILINE)
_NOTHING: dict[str, object] = {
    "tool_calls": [],
    "operations": [],
    "tags": [],
    "follow_ups": [],
    "queries": [],
    "text": "",
}


def is_job(conversation: Sequence[ChatMessage]) -> bool:
    """Whether the request asks for a title, tags or the like about a chat, and is no turn of one."""
    systems = [text_of(message) for message in conversation if message["role"] == "system"]
    return reads_as_job(typed(text_of(conversation[-1])).lstrip()) or any(
        _TEMPLATED_SYSTEM.match(text) or (len(text) <= HEAD_CHARS and _JOB.match(text)) for text in systems
    )


def reads_as_job(text: str) -> bool:
    return bool(_JOB.search(text[:HEAD_CHARS]) or _TEMPLATED_JOB.match(text[: 10 * HEAD_CHARS]))


def reply_without_llm(conversation: Sequence[ChatMessage]) -> str:
    """The chat's first words as its title, and nothing for anything else, in the form that was asked for."""
    whole = "\n".join(text_of(message) for message in conversation)
    order = _QUOTED_CHAT.split(whole, maxsplit=1)[0]
    for key, nothing in _NOTHING.items():
        if f'"{key}"' in order:
            return json.dumps({key: nothing})
    if "title" not in order.lower():
        return ""
    quoted = _FIRST_USER_LINE.search(whole)
    opening = quoted[1] if quoted else next((text_of(m) for m in conversation if m["role"] == "user"), "")
    title = (
        "New chat" if reads_as_job(opening) else " ".join(opening.split()[:TITLE_WORDS])[:80].rstrip('.,"')
    )
    return json.dumps({"title": title}, ensure_ascii=False) if '"title"' in order else title
