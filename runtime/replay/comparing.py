"""Which turns are rerun, how often, and what each is compared with."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from runtime.config import RuntimeConfig
from runtime.config.sources import apply_settings, printable
from runtime.replay.report import Comparison, ReplySummary, Report
from runtime.replay.rerun import Pass, Rerun
from vault.errors import NotFoundError
from vault.log import Log

_NULL_LIFT_FLAG = "unified_ingest"


def replay(
    log: Log,
    base_config: RuntimeConfig,
    *,
    spaces: Sequence[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
    last: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Report:
    """Only reads `log`. Each turn runs under its recorded settings, with `overrides` laid over them.

    `base_config` supplies what is never recorded, such as an upstream's key. `last` keeps only the sessions
    of each space's latest turns. `progress` is told the reruns done and the reruns planned.
    """
    overrides = overrides or {}
    shown = printable(apply_settings(base_config, overrides))
    report = Report({key: shown[key] for key in overrides})
    if spaces is None:
        spaces = [space.name for space in log.spaces() if space.turns]
    plans = {space: _plan(log, space, last) for space in spaces}
    runner = _Runner(log, base_config, plans, progress)
    for space in plans:
        for comparison in _compare(runner, space, overrides):
            report.add(comparison)
    return report


def _plan(log: Log, space: str, last: int | None) -> dict[str, str]:
    """Turn ids with their sessions, in the order of the log as each read it, so a vault only grows."""
    if not log.head(space).seq:
        raise NotFoundError(f"there is no space named {space!r}", param="space")
    outline = log.turns.outline(space)
    sessions = {session for _, session, _ in outline[-(last or 0) :]}
    in_order = sorted(outline, key=lambda turn: turn[2])
    return {turn_id: session for turn_id, session, _ in in_order if session in sessions}


class _Runner:
    """Runs passes over the planned turns, and counts them for the progress bar."""

    def __init__(
        self,
        log: Log,
        base: RuntimeConfig,
        plans: Mapping[str, Mapping[str, str]],
        progress: Callable[[int, int], object] | None,
    ) -> None:
        self._log, self._base, self._plans, self._progress = log, base, plans, progress
        self._done, self._planned = 0, sum(map(len, plans.values()))

    def run(
        self, space: str, overrides: Mapping[str, Any], again: Collection[str] | None = None
    ) -> dict[str, Rerun]:
        """The space's first pass or, with `again`, a further one over those sessions."""
        turn_ids = [
            turn_id for turn_id, session in self._plans[space].items() if again is None or session in again
        ]
        self._planned += 0 if again is None else len(turn_ids)
        reruns = {}
        for rerun in Pass(self._log, space, self._base, overrides).run(turn_ids):
            reruns[rerun.turn.id] = rerun
            self._done += 1
            if self._progress:
                self._progress(self._done, self._planned)
        return reruns


def _compare(runner: _Runner, space: str, overrides: Mapping[str, Any]) -> Iterator[Comparison]:
    reruns = runner.run(space, overrides)
    # A turn that still reproduces under its own settings owes its difference to the overrides alone.
    doubted = {each.turn.session for each in reruns.values() if overrides and each.reply and each.excuse}
    plain = runner.run(space, {}, doubted)
    violations = _null_lift_violations(runner, space, overrides, reruns, plain)
    for turn_id, rerun in reruns.items():
        turn = rerun.turn
        excuse = rerun.excuse and plain.get(turn_id, rerun).excuse
        text = turn.request["text"] if turn.request else None
        before = ReplySummary.of(turn.result)
        yield Comparison(
            space, turn.session, turn_id, text, before, rerun.reply, excuse, turn_id in violations
        )


def _null_lift_violations(
    runner: _Runner,
    space: str,
    overrides: Mapping[str, Any],
    reruns: Mapping[str, Rerun],
    plain: Mapping[str, Rerun],
) -> set[str]:
    """Turns that `unified_ingest` alone changed, before their session's first refusal under either setting.

    The flag is compared with a rerun that lacks only it, where the record itself will not do.
    """
    if _NULL_LIFT_FLAG not in overrides:
        return set()
    others = {key: value for key, value in overrides.items() if key != _NULL_LIFT_FLAG}
    controls = runner.run(space, others, {each.turn.session for each in reruns.values()}) if others else plain
    violations, parted = set(), set()
    for turn_id, rerun in reruns.items():
        control = controls[turn_id].reply if turn_id in controls else ReplySummary.of(rerun.turn.result)
        if rerun.reply is None or control is None:
            continue
        if rerun.reply.refused or control.refused:
            parted.add(rerun.turn.session)
        elif rerun.turn.session not in parted and rerun.reply.trace_hash != control.trace_hash:
            violations.add(turn_id)
    return violations
