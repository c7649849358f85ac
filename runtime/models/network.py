"""A tokenizer and an onnxruntime session, run one text at a time."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import onnxruntime
from prometheus_client import Summary
from tokenizers import Tokenizer

from runtime.models import word_table
from runtime.models.checkpoint import Checkpoint
from runtime.models.sharing import CORES, LONG_SECONDS
from vault.errors import ModelError
from vault.records import Vector

if TYPE_CHECKING:
    from runtime.models.graph import GraphHead

T = TypeVar("T")
R = TypeVar("R")

MODEL_SECONDS = Summary("fieldwalk_model_seconds", "Time spent waiting for a local model.", registry=None)


class Network:
    """Int8 scales depend on the whole input, so texts are never batched or padded: a text's result is then
    the same whatever it arrives with. Throughput comes from running texts on several threads."""

    def __init__(self, checkpoint: Checkpoint, head: "GraphHead", threads: int) -> None:
        options = onnxruntime.SessionOptions()
        self._threads = threads or min(CORES.count, 4)
        # The reader's one long pass is most of a turn, so idle cores help with it. They spin just long enough
        # to bridge two operators, and never between calls.
        options.intra_op_num_threads = self._threads if head == "trained" else 1
        options.add_session_config_entry("session.intra_op.spin_duration_us", "50")
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.inter_op_num_threads = 1
        # Higher levels fuse Add and LayerNormalization into a slower kernel.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.log_severity_level = 3
        onnxruntime.disable_telemetry_events()
        try:
            graph = checkpoint.graph(head)
            self._words = None if isinstance(graph, bytes) else word_table.WordTable(graph, checkpoint.config)
            if self._words:
                options.add_initializer(word_table.NAME, self._words.value)
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            self.tokenizer = Tokenizer.from_file(str(checkpoint.folder / "tokenizer.json"))
        except Exception as error:  # these libraries raise bare exceptions
            raise ModelError(f"cannot load the model {checkpoint.name!r}: {error}") from error
        self.tokenizer.no_padding()
        if head in ("states", "trained"):
            self.tokenizer.no_truncation()
        else:  # pairs are a question and an excerpt; this only guards the window
            self.tokenizer.enable_truncation(checkpoint.window)
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        self.window = checkpoint.window
        self.version = f"{checkpoint.version(head)}/onnxruntime-{onnxruntime.__version__}"
        self._pool = ThreadPoolExecutor(32 * self._threads, thread_name_prefix="model")

    def run(self, ids: Sequence[int], types: Sequence[int] | None = None) -> Vector:
        inputs = {"ids": np.array([ids], np.int32), "types": np.array([types or [0] * len(ids)], np.int32)}
        output: Vector = self._session.run(None, inputs)[0][0]
        if self._words:
            self._words.release_if_due()
        return output

    @MODEL_SECONDS.time()
    def map(self, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """`work` on each item, in order.

        Each call brings its own lanes, so a bulk job cannot queue a turn.
        """
        results: dict[int, R] = {}
        pending = iter(range(len(items)))
        caller, spent = threading.get_ident(), 0.0

        def lane() -> None:
            nonlocal spent
            for index in pending:
                with CORES.one(caller, spent) if spent > LONG_SECONDS else nullcontext():
                    started = time.thread_time()
                    results[index] = work(items[index])
                    cost = time.thread_time() - started
                spent += cost

        others = [self._pool.submit(lane) for _ in range(min(self._threads, len(items)) - 1)]
        lane()
        for other in others:
            if not other.cancel():
                other.result()
        if spent <= LONG_SECONDS:
            CORES.note_short_call()
        return [results[index] for index in range(len(items))]
