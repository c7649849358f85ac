"""An upstream's "this request is wrong", made fit to hand to the caller who wrote the request."""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from runtime.config import RuntimeConfig
from runtime.reply.llm.deltas import UpstreamError
from vault.errors import InvalidInputError

REJECTING = (400, 413, 422)
_LONGEST_MESSAGE = 600
_KEY_PIECE = 8
# Some upstreams answer 400 for a bad key or model, which are the operator's and not the caller's.
_OPERATORS = re.compile(
    r"api[ _-]?key (?:is )?(?:not valid|invalid|expired)|(?:invalid|incorrect)[ _]api[ _-]?key|credit balance"
    r"|model_not_found|(?:invalid|unknown|not a valid)[ _]model|model \S+ (?:does not exist|not found)",
    re.IGNORECASE,
)
_SECRET = re.compile(r"https?://\S+|Bearer \S+|\b(?:sk|org|proj|key)[-_][\w*.-]{6,}|\S*\*{4}\S*")
_IDENTIFIER = re.compile(r"[\w.\[\]-]{1,100}")


class RejectedError(UpstreamError):
    """`mistake` holds the upstream's words, which may quote the prompt: it is for the caller, and no log."""

    def __init__(self, status: int, mistake: InvalidInputError) -> None:
        super().__init__(f"the upstream answered HTTP {status}", status=status)
        self.mistake = mistake


def rejection(status: int, body: bytes, config: RuntimeConfig) -> UpstreamError:
    error = _error_in(body)
    said = str(error.get("message") or error.get("detail") or f"HTTP {status}")[: 2 * _LONGEST_MESSAGE]
    code, param = (_identifier(error.get(name), config) for name in ("code", "param"))
    if param == "model" or _OPERATORS.search(f"{code} {said}"):
        return UpstreamError(f"the upstream answered HTTP {status}, about its key, account or model")
    message = f"the language model rejected the request: {_redacted(said, config)[:_LONGEST_MESSAGE]}"
    return RejectedError(status, InvalidInputError(message, param=param, code=code or "upstream_rejected"))


def _error_in(body: bytes) -> Mapping[str, Any]:
    try:
        parsed = json.loads(body)
    except ValueError:
        return {}
    parsed = parsed[0] if isinstance(parsed, list) and parsed else parsed
    error = parsed.get("error", parsed) if isinstance(parsed, dict) else parsed
    return error if isinstance(error, dict) else {"message": error}


def _identifier(value: object, config: RuntimeConfig) -> str | None:
    fit = isinstance(value, str) and _IDENTIFIER.fullmatch(value) and _redacted(value, config) == value
    return str(value) if fit else None


def _redacted(text: str, config: RuntimeConfig) -> str:
    """Without addresses, anything shaped like a key, or a word that holds a piece of the upstream's own."""
    key = config.llm_api_key.get_secret_value() if config.llm_api_key else ""
    pieces = {key[start : start + _KEY_PIECE] for start in range(max(len(key) - _KEY_PIECE, 0) + 1)}
    pieces = (pieces | {urlsplit(config.llm_url or "").hostname or ""}) - {""}
    words = _SECRET.sub("[withheld]", text.encode(errors="replace").decode()).split()
    return " ".join("[withheld]" if any(piece in word for piece in pieces) else word for word in words)
