"""The other systems: each on its default local store, with Fieldwalk's embedder and no telemetry."""

import os
from pathlib import Path
from uuid import uuid4

import faiss
import numpy as np

from runtime.models import Embedder

K = 10


class Flat:
    """FAISS's exact scan on one thread, and nothing else."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._index = faiss.IndexFlatIP(embedder.dimension)

    def add(self, texts: list[str]) -> None:
        self._index.add(self._embedder.embed_passages(texts))

    def search(self, text: str) -> None:
        faiss.omp_set_num_threads(1)
        self._index.search(self._embedder.embed_query(text)[np.newaxis], K)


class Chroma:
    def __init__(self, embedder: Embedder, folder: Path) -> None:
        import chromadb

        self._embedder = embedder
        client = chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))
        self._collection = client.create_collection("memories", embedding_function=None)

    def add(self, texts: list[str]) -> None:
        vectors = self._embedder.embed_passages(texts)
        self._collection.add([uuid4().hex for _ in texts], vectors, documents=texts)

    def search(self, text: str) -> None:
        self._collection.query([self._embedder.embed_query(text)], n_results=K)


class Mem0:
    """With `infer=False` it never calls an LLM. Without its optional extras it searches by vector only."""

    def __init__(self, embedder: Embedder, folder: Path) -> None:
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(folder))  # read on import
        from mem0 import Memory

        self.embedder = embedder
        # It insists on clients for both, although neither is ever called.
        unused = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "unused://"}}
        store = {"path": str(folder / "qdrant"), "embedding_model_dims": embedder.dimension}
        self._memory = Memory.from_config(
            {"llm": unused, "embedder": unused, "vector_store": {"provider": "qdrant", "config": store}}
        )
        self._memory.embedding_model = self

    def embed(self, text: str, action: str) -> list[float]:
        query = action == "search"
        return (
            self.embedder.embed_query(text) if query else self.embedder.embed_passages([text])[0]
        ).tolist()

    def add(self, texts: list[str]) -> None:
        self._memory.add([{"role": "user", "content": text} for text in texts], user_id="user", infer=False)

    def search(self, text: str) -> None:
        self._memory.search(text, top_k=K, filters={"user_id": "user"})
