"""Finds a model's files, in a folder or on the hub, and caches the graph built from them."""

import hashlib
import json
import os
import re
import shutil
import tempfile
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runtime.models.adapter import adapter_for, merged
from vault.errors import ModelError

if TYPE_CHECKING:
    from onnx import ModelProto

    from runtime.models.graph import GraphHead

REQUIRED = ("config.json", "tokenizer.json", "model.safetensors")
_POOLING = "1_Pooling/config.json"
_SENTENCE_CONFIG = "sentence_bert_config.json"
_PROMPTS = "config_sentence_transformers.json"
_GRAPH_VERSION = 2

# A push to a default model's repository must not change the vectors or scores of an installed release.
PINNED = {
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "deepset/tinyroberta-squad2": "12b287c9df677e28b07f0a023850dba68c997dbf",
}
# The weights of e5-small-v2, e5-base-v2 and e5-large-v2: none of their required files names the model.
_E5_DIGESTS = ("45bfa60070649aae", "d0d559c47d5f71b1", "d741c1a688a6169a")


@dataclass(frozen=True)
class Checkpoint:
    """A folder with a model's config, tokenizer and weights."""

    name: str
    folder: Path

    @classmethod
    def find(cls, name: str, *, sentence_model: bool = False) -> "Checkpoint":
        folder = Path(name).expanduser()
        if not folder.is_dir():
            folder = _download(name, (_POOLING, _SENTENCE_CONFIG) if sentence_model else ())
        missing = [file for file in REQUIRED if not (folder / file).is_file()]
        if missing:
            raise ModelError(f"the model folder {folder} lacks {', '.join(missing)}")
        return cls(name, folder)

    @cached_property
    def config(self) -> dict[str, Any]:
        return self._json("config.json")

    @cached_property
    def digest(self) -> str:
        """Names the weights themselves, so a model is the same from the hub and from a folder."""
        with (self.folder / "model.safetensors").open("rb") as weights:
            return hashlib.file_digest(weights, "sha256").hexdigest()[:16]

    @property
    def window(self) -> int:
        positions = min(self.config["max_position_embeddings"], 512)
        return int(min(self._json(_SENTENCE_CONFIG).get("max_seq_length", positions), positions))

    @property
    def pools_first_token(self) -> bool:
        """sentence-transformers writes this in either of two ways, depending on its version."""
        pooling = self._json(_POOLING)
        return bool(pooling.get("pooling_mode_cls_token")) or pooling.get("pooling_mode") in ("cls", ["cls"])

    @property
    def takes_prefixes(self) -> bool:
        """Whether it is an e5 model, trained on texts that begin with "query:" or "passage:"."""
        names = f"{self.name} {self.config.get('_name_or_path')} {Path(self.name).name.replace('_', ' ')}"
        prompts = {prompt.strip() for prompt in (self._json(_PROMPTS).get("prompts") or {}).values()}
        named = re.search(r"\be5\b", names.lower()) is not None
        return named or self.digest in _E5_DIGESTS or {"query:", "passage:"} <= prompts

    def version(self, head: "GraphHead") -> str:
        return f"{self.digest}+{adapter_for(self.digest)}" if head == "trained" else self.digest

    def graph(self, head: "GraphHead") -> Path | bytes:
        """The cached file if there can be one: onnxruntime would keep bytes in memory beside its own copy."""
        path = _cache_folder() / f"{self.version(head)}-{head}-v{_GRAPH_VERSION}.onnx"
        if path.is_file() and path.with_suffix(".weights").is_file():
            return path
        # Imported late: only a model's first load needs them.
        from safetensors.numpy import load_file

        from runtime.models.graph import build_graph

        weights = load_file(self.folder / "model.safetensors")
        graph = build_graph(self.config, merged(weights) if head == "trained" else weights, head)
        return path if _store(path, graph) else bytes(graph.SerializeToString())

    def _json(self, file: str) -> dict[str, Any]:
        path = self.folder / file
        return json.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


def _download(name: str, optional: tuple[str, ...]) -> Path:
    """The hub's cached copy, fetched first if need be. A complete copy costs no request."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    revision = PINNED.get(name)
    try:
        cached = [try_to_load_from_cache(name, file, revision=revision) for file in (*REQUIRED, *optional)]
        if all(each is not None for each in cached) and isinstance(cached[0], str):
            return Path(cached[0]).parent
        paths = [hf_hub_download(name, file, revision=revision) for file in REQUIRED]
        for file in optional:
            try:
                hf_hub_download(name, file, revision=revision)
            except RemoteEntryNotFoundError:
                continue
    except Exception as error:  # the hub client raises its HTTP library's errors as well as its own
        raise ModelError(
            f"the model {name!r} is not a folder, is not cached and could not be downloaded "
            f"({type(error).__name__}). Check the name and connect once to huggingface.co; or give a folder "
            f"that holds {', '.join(REQUIRED)}; or run without models: "
            "--set embedder=identity --set reranker=none --set reader=none"
        ) from error
    return Path(paths[0]).parent


def _cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fieldwalk"


def _store(path: Path, graph: "ModelProto") -> bool:
    """Weights get a file of their own, which onnxruntime maps: unused word vectors take no memory."""
    from onnx import save_model

    weights = path.with_suffix(".weights")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            save_model(
                deepcopy(graph), Path(scratch, path.name), save_as_external_data=True, location=weights.name
            )
            shutil.copymode(Path(scratch, path.name), Path(scratch, weights.name))
            for target in (weights, path):
                with Path(scratch, target.name).open("ab") as file:
                    os.fsync(file.fileno())
                Path(file.name).replace(target)
    except OSError:
        return False  # a read-only home only costs a rebuild at each start
    return True
