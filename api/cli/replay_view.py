"""A replay's report for a terminal: the differences side by side, then the totals and a verdict."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from runtime.replay import Comparison, Report
from runtime.replay.report import ReplySummary

_ROWS_PER_GROUP = 8
_LONGEST_TEXT = 240
_GROUPS = {
    "violation": ("Null-lift violations", "red"),
    "newly_refused": ("Newly refused", "red"),
    "newly_answered": ("Newly answered", "green"),
    "reworded": ("Reworded", "yellow"),
    "other_evidence": ("Same reply from other evidence", "yellow"),
    "unverifiable": ("Unverifiable", "dim"),
}
_EXCUSES = {"erasure": "after an erasure", "engine": "from another engine", "model": "from another model"}


def show(report: Report, *, everything: bool) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    for group, (title, style) in _GROUPS.items():
        members = [each for each in report.differences if _group(each) == group]
        if members and (everything or group != "unverifiable"):
            shown = members if everything else members[:_ROWS_PER_GROUP]
            console.print(f"{title} ({len(members)})", style=f"bold {style}")
            console.print(_table(shown))
            if hidden := len(members) - len(shown):
                console.print(f"  and {hidden} more; --all shows them", style="dim")
            console.print()
    for line in _totals(report):
        console.print(line, soft_wrap=True)
    console.print(_verdict(report), style="bold green" if report.passed else "bold red", soft_wrap=True)


def _group(comparison: Comparison) -> str | None:
    return "violation" if comparison.violation else "unverifiable" if comparison.excuse else comparison.kind


def _table(comparisons: Sequence[Comparison]) -> Table:
    table = Table(box=box.HORIZONTALS, show_lines=True, expand=True, border_style="dim")
    for heading in ("Turn", "Recorded", "Replayed"):
        table.add_column(heading, ratio=1, overflow="fold")
    for each in comparisons:
        turn = _cell(each.text, f"in {_printable(each.space)}\n{each.turn_id}")
        table.add_row(turn, _reply(each.before), _reply(each.after) if each.after else Text("not run", "dim"))
    return table


def _reply(reply: ReplySummary) -> Text:
    return _cell(reply.surface, f"{reply.outcome}, {_count(reply.recall_calls, 'recall')}, {reply.ms:.0f} ms")


def _cell(text: str | None, note: str) -> Text:
    text = "(erased)" if text is None else text
    short = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."
    return Text.assemble(_printable(short), (f"\n{note}", "dim"))


def _totals(report: Report) -> Iterator[str]:
    totals = report.as_json()
    settings = " ".join(f"{key}={_setting(value)}" for key, value in report.overrides.items())
    yield f"Replayed {_count(report.turns, 'turn')} {f'with {settings}' if settings else 'as recorded'}"
    rows: dict[str, object] = {"unchanged": report.turns - report.changed - report.unverifiable}
    for kind in ("newly_answered", "newly_refused", "reworded", "other_evidence"):
        if totals[kind] or (settings and kind != "other_evidence"):
            rows[kind.replace("_", " ")] = totals[kind]
    if excuses := Counter(each.excuse for each in report.differences if each.excuse):
        reasons = ", ".join(f"{count} {_EXCUSES[excuse]}" for excuse, count in excuses.items())
        rows["unverifiable"] = f"{report.unverifiable} ({reasons})"
    if settings:
        rows["recall calls"] = "{before} -> {after}".format(**totals["recall_calls"])
        rows["median latency"] = "{before:.1f} ms recorded, {after:.1f} ms here".format(
            **totals["latency_ms"]
        )
    for label, value in rows.items():
        yield f"  {label:<16}{value}"


def _verdict(report: Report) -> str:
    if report.null_lift_violations:
        return (
            f"FAILED: unified_ingest changed {_count(report.null_lift_violations, 'turn')} that it must not."
        )
    if not report.passed:
        return f"FAILED: {_count(report.changed, 'turn')} did not reproduce the recorded trace hash."
    if not report.turns:
        return "There are no turns to replay yet."
    if report.overrides:
        held = "Null lift holds. " if "unified_ingest" in report.overrides else ""
        return f"{held}{_count(report.changed, 'turn') if report.changed else 'No turn'} would have changed."
    if report.unverifiable == report.turns:
        return "No turn could be verified."
    return f"Every {'verifiable ' if report.unverifiable else ''}trace hash was reproduced."


def _setting(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _printable(text: str) -> str:
    """Users' text must not drive the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in text)
