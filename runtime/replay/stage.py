"""The scratch journal: the real `ChatRuntime.chat()` runs on a inputs from the past, and nothing is stored."""

from collections.abc import Iterator
from contextlib import contextmanager

from fieldwalk.values import TurnResult
from runtime.chat import ChatRuntime
from runtime.config import RuntimeConfig
from runtime.models import Models
from runtime.store import Journal, OpenTurn
from runtime.store.decision import Decision
from runtime.understand.request import TurnRequest
from runtime.understand.turn_inputs import TurnInputs
from vault.log import open_log


class Stage:
    def __init__(self, config: RuntimeConfig, models: Models) -> None:
        journal = Journal(config, open_log(None), models)
        journal.open_turn = self._open_turn
        self.base_config, self.models = config, journal.models
        self._runtime = ChatRuntime(journal=journal)
        self._turns: list[OpenTurn] = []

    def play(self, inputs: TurnInputs) -> Decision:
        decisions = []

        def finish(decision: Decision) -> TurnResult:
            decisions.append(decision)
            return decision.result

        self._turns.append(OpenTurn(inputs, finish))
        request = inputs.request
        self._runtime.chat(
            request.text,
            space=request.space,
            session=request.session,
            speaker=request.speaker,
            at=request.at,
            remember=request.remember,
            also_read=request.also_read,
            history=request.history,
            ask=request.ask,
            filter=request.filter,
        )
        return decisions[0]

    def close(self) -> None:
        self._runtime.close()

    @contextmanager
    def _open_turn(self, request: TurnRequest) -> Iterator[OpenTurn]:
        yield self._turns.pop()
