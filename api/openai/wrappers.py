"""Telling what a user typed from what their client sends in the user's name."""

import re

_RETRIEVED = re.compile(r"\A\s*### Task:|<context>\s*<source\b")
_LISTED_FILES = re.compile(r"\A\s*<attached_files>.*?</attached_files>", re.DOTALL)
_INTERPRETER = re.compile(r"\n#### Code Interpreter\n+You have access to\b")
_DOCUMENTS = re.compile(r"\s*Attached document\(s\):\n```")
_FENCE = re.compile(r"^```", re.MULTILINE)
_INSERTED = re.compile(
    r"(?:Add Details|More Concise)\Z|\[CONVERSATION SUMMARY\]\n|# AGENTS\.md\n\n"
    r"|Here are the images from the tool results above\."
)


def typed(text: str) -> str:
    """The user's own words, without the files and instructions that Open WebUI or LibreChat adds."""
    words = text
    if _DOCUMENTS.match(words):
        words = _after_documents(words)
    elif "</context>" in words and _RETRIEVED.search(words):
        words = words.rpartition("</context>")[2].replace("<user_query>", "").partition("</user_query>")[0]
    words = _INTERPRETER.split(_LISTED_FILES.sub("", words), maxsplit=1)[0]
    return text if words == text else words.strip()


def is_inserted(text: str) -> bool:
    """Whether Open WebUI wrote the whole message, as it does for its buttons that regenerate a reply."""
    return bool(_INSERTED.match(text))


def _after_documents(text: str) -> str:
    """LibreChat fences its documents without escaping them, and both they and the user may hold fences.

    Its own closing fence stands after a blank line, and any after it come in pairs. Of those that fit, the
    last is taken: to drop some of the user's words is better than to store a document as theirs.
    """
    _, *fences = _FENCE.finditer(text)
    bare = [fence for fence in fences[::-2] if text[fence.end() : fence.end() + 1] in ("\n", "")]
    spaced = [fence for fence in bare if text.endswith("\n\n", 0, fence.start())]
    return text[(spaced or bare)[0].end() :] if bare else ""
