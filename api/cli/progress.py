"""A progress bar on standard error, shown only to a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TaskID


@dataclass(frozen=True)
class Bar:
    progress: Progress
    task: TaskID

    def advance(self, more: int) -> None:
        self.progress.advance(self.task, more)

    def show(self, done: float, total: int) -> None:
        self.progress.update(self.task, completed=done, total=total)


@contextmanager
def progress_bar(description: str, total: int | None = None) -> Iterator[Bar]:
    """What is printed meanwhile appears above the bar, unless standard output is redirected."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    ) as progress:
        yield Bar(progress, progress.add_task(description, total=total))
