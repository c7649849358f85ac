"""Settings of the models, the gate and the walk."""

from datetime import UTC, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from pydantic import Field, field_validator

from runtime.config.base import Settings


class Drive(Settings):
    """A standing topic that every committed field leans toward."""

    text: str = Field(min_length=1)
    weight: float = Field(default=1.0, gt=0, le=10)


class TurnSettings(Settings):
    """Models, gate and walk"""

    unified_ingest: bool = False
    """Commit the turn first, so that gate and walk read one field. Refused turns then move the session."""

    embedder: str = "foreign"
    """`foreign` (the CPU encoder `embedder_model`), `identity` (hashing, no model), `none` (keywords only),
    `same-lm` (the upstream's `/v1/embeddings`), or directly a hub name or folder."""

    embedder_model: str = "intfloat/e5-small-v2"
    """Hub name or folder of the `foreign` embedder."""

    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    """Hub name or folder of the cross-encoder, or `none`. It orders the passages of documents, and picks the
    quotes for keywords, or where `reader` is not the default."""

    reader: str = "deepset/tinyroberta-squad2"
    """Hub name or folder of the reader. The default's weights get Fieldwalk's training added; any other SQuAD
    model only marks spans; `none` gives quotes without a short answer."""

    model_threads: int = Field(default=0, ge=0)
    """Cores that one request may use for a model. 0 means all, up to 4."""

    recall_top_k: int = Field(default=10, ge=1, le=100)
    """Hits per recall, for the gate and the walk alike."""

    gate_strictness: float = Field(default=0.5, ge=0, le=1)
    """Higher refuses more, and gives quotes in place of more short answers: fewer wrong, and fewer right."""

    drives: tuple[Drive, ...] = ()
    """Standing topics, such as `[{"text": "billing", "weight": 1}]`."""

    timezone: str = "UTC"
    """The zone, such as `Europe/Oslo`, of a time that comes without an offset or not at all. It decides which
    day "today" is."""

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        if name != "UTC" and name not in available_timezones():
            raise ValueError("must name a time zone, such as Europe/Oslo")
        return name

    @property
    def zone(self) -> tzinfo:
        return UTC if self.timezone == "UTC" else ZoneInfo(self.timezone)
