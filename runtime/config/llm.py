"""Settings of the LLM upstream, the OpenAI protocol and reserved positions."""

from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator

from runtime.config.base import Settings


class LlmSettings(Settings):
    """LLM and exact values"""

    use_hippocampus_prefix: bool = False
    """Reserve snippets of the top episodes, so that exact values reach the reply."""

    knowledge_store_supplies_prefix_targets: bool = False
    """Let recalled facts steer where those snippets are cut."""

    knowledge_min_score: float = Field(default=0.5, ge=0, le=1)
    """Relevance that a recalled fact needs to give a reserved token or a prefix target."""

    llm_url: str | None = None
    """Base URL of an OpenAI-compatible upstream, such as `http://localhost:11434/v1`. Unset: no LLM."""

    llm_model: str = "default"
    """The model to ask the upstream for."""

    llm_api_key: SecretStr | None = None
    """The upstream's key. Never logged or stored."""

    on_unknown: Literal["refuse", "consult", "pass"] = "refuse"
    """Where the gate finds no answer: `refuse` without calling the LLM; `consult` it, to answer from the
    briefing alone or refuse; or `pass` it every turn, to answer freely."""

    llm_prefill: Literal["auto", "none", "llama.cpp", "vllm"] = "auto"
    """How the upstream continues a begun reply. `auto` reads it off `/v1/models`; with `none` a reserved
    position is only pinned in the prompt and checked."""

    llm_evidence_tokens: int = Field(default=2000, ge=64)
    """Budget for the briefing in a prompt, in estimated tokens."""

    llm_timeout: float = Field(default=60, gt=0)
    """Seconds to wait for the upstream's first token, and for each one after it."""

    llm_retries: int = Field(default=2, ge=0, le=10)
    """Further attempts after a failed connection or a status of 408, 429 or 5xx."""

    openai_space_header: str = Field(default="X-Fieldwalk-Space", min_length=1)
    """Header that names the space when an OpenAI request has no `user` or `safety_identifier`. Once this
    is set, a request that names no space gets 400, unless `openai_default_space` is set too."""

    openai_session_header: str = Field(default="X-Fieldwalk-Session", min_length=1)
    """Header that names the session. Without it, the session is recognised from the resent history."""

    openai_default_space: str = Field(default="default", min_length=1)
    """The space of an OpenAI request that names none."""

    openai_list_sources: bool = True
    """End an LLM's reply on the OpenAI route with a list of the memories that it rests on."""

    @field_validator("llm_url")
    @classmethod
    def _base_url(cls, url: str | None) -> str | None:
        if not url:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must be a base URL such as http://localhost:11434/v1")
        if parts.username or parts.password or parts.query:
            raise ValueError("must hold no credentials or query; put the key in llm_api_key")
        base = url.rstrip("/").removesuffix("/chat/completions")
        return base if parts.path.strip("/") else f"{base}/v1"

    @field_validator("llm_api_key")
    @classmethod
    def _header_safe(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        return SecretStr(text) if text else None
