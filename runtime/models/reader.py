"""The trained reader, as a network. `layout` says what goes in and what comes out."""

from collections.abc import Sequence

from runtime.models import layout
from runtime.models.checkpoint import Checkpoint
from runtime.models.layout import ACTS, Act, Layout, lay_out
from runtime.models.marks import Marking, decode, overall, softmax
from runtime.models.network import Network
from vault.records import Vector


class TrainedReader:
    def __init__(self, checkpoint: Checkpoint, threads: int) -> None:
        self._network = Network(checkpoint, "trained", threads)
        self.version = self._network.version

    def read(self, question: str, lines: Sequence[str]) -> Marking:
        laid = lay_out(self._network.tokenizer, question, lines)
        return decode(laid, self._network.map(self._run, [laid])[0])

    def fits(self, question: str, lines: Sequence[str]) -> bool:
        return len(lay_out(self._network.tokenizer, question, lines).ids) < layout.WINDOW

    def acts(self, texts: Sequence[str]) -> list[dict[Act, float]]:
        """For each text, the chance of each thing that it may do."""
        return self._network.map(self._act, texts)

    def _act(self, text: str) -> dict[Act, float]:
        laid = lay_out(self._network.tokenizer, text)
        logits = overall(laid, self._run(laid))[layout.ACT]
        return dict(zip(ACTS, softmax(logits).tolist(), strict=True))

    def _run(self, laid: Layout) -> Vector:
        return self._network.run(laid.ids, laid.lines)
