"""What `/metrics` reports. No label holds the name of a space or anything else that a user chose."""

from collections.abc import Callable
from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from api.http.work import WorkQueue
from fieldwalk.values import TurnResult
from runtime.config import FLAGS, RuntimeConfig
from runtime.models.network import MODEL_SECONDS

SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
OUTCOMES = ("answered", "refused", "noted", "ungrounded")


class Metrics:
    """One server's registry."""

    def __init__(self, queue: WorkQueue) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.registry.register(MODEL_SECONDS)
        counter: Callable[..., Counter] = partial(Counter, namespace="fieldwalk", registry=self.registry)
        gauge: Callable[..., Gauge] = partial(Gauge, namespace="fieldwalk", registry=self.registry)
        histogram = partial(Histogram, namespace="fieldwalk", registry=self.registry, buckets=SECONDS)
        self._turns = counter("turns", "Chat turns, by outcome.", ["outcome"])
        self._reasons = counter(
            "gate_reasons",
            "Refused turns. `fired` is false where the gate let one pass.",
            ["reason", "fired"],
        )
        self._recalls = counter("recall_calls", "Recall calls made by chat turns.")
        self._stages = histogram("stage_seconds", "Time in each stage of a turn.", ["stage"])
        self._requests = counter(
            "requests", "HTTP requests; `unrouted` if refused before routing.", ["method", "route", "status"]
        )
        self._latency = histogram(
            "request_seconds", "Time to answer a request, queueing included.", ["method", "route"]
        )
        self._flags = gauge("flag", "The behaviour flags in force: 1 is on.", ["flag"])
        gauge("queue_depth", "Requests waiting for a worker.").set_function(lambda: queue.waiting)
        gauge("workers_busy", "Workers running a request.").set_function(lambda: queue.running)
        for outcome in OUTCOMES:
            self._turns.labels(outcome)

    def observe_turn(self, result: TurnResult) -> None:
        self._turns.labels(result.outcome).inc()
        self._recalls.inc(result.recall_calls)
        if result.gate.reason and result.outcome in ("refused", "ungrounded"):
            self._reasons.labels(result.gate.reason, str(result.gate.fired).lower()).inc()
        for stage, milliseconds in result.timings_ms.items():
            self._stages.labels(stage).observe(milliseconds / 1000)

    def observe_request(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._latency.labels(method, route).observe(seconds)

    def render(self, config: RuntimeConfig) -> bytes:
        for flag in FLAGS:
            self._flags.labels(flag).set(getattr(config, flag))
        return generate_latest(self.registry)
