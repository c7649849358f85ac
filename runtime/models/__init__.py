"""The embedder, the reranker and the reader. Start at `loading.py`."""

from runtime.models.embedders import Embedder
from runtime.models.loading import Models, load_models

__all__ = ["Embedder", "Models", "load_models"]
