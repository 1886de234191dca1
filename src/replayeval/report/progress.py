"""The progress bar. Only a terminal imports this module, and with it rich."""

from __future__ import annotations

import time
from typing import TextIO

from rich import progress
from rich.console import Console
from rich.table import Column
from rich.text import Text


class ProgressBar:
    """Shows from the first case until `stop`, and leaves nothing behind."""

    def __init__(self, total: int, stream: TextIO) -> None:
        self._not_passed = 0
        self._waiting: list[str] = []
        self._printed_at = 0.0
        label = Column(no_wrap=True, overflow="ellipsis", max_width=40)
        self._bar = progress.Progress(
            progress.SpinnerColumn(),
            progress.BarColumn(bar_width=20),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.fields[trouble]}", style="red"),
            progress.TextColumn("{task.description}", markup=False, table_column=label),
            console=Console(file=stream),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._bar.add_task("", total=total, trouble="")

    def started(self, label: str) -> None:
        self._bar.start()  # Not sooner: its thread would keep the runner from forking workers.
        self._bar.update(self._task, description=label)

    def finished(self, *, passed: bool) -> None:
        self._not_passed += not passed
        trouble = f"{self._not_passed} not passed" if self._not_passed else ""
        self._bar.update(self._task, advance=1, trouble=trouble)

    def print(self, text: str) -> None:
        # Each print redraws the bar, which takes longer than a replayed case, so bursts share one.
        self._waiting.append(text)
        if time.monotonic() - self._printed_at > 0.1:
            self._flush()

    def _flush(self) -> None:
        if self._waiting:
            self._bar.console.print(Text.from_ansi("\n".join(self._waiting)), soft_wrap=True)
            self._waiting, self._printed_at = [], time.monotonic()

    def stop(self) -> None:
        self._flush()
        self._bar.stop()
