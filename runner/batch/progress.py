"""A batch's progress on standard error: a bar on a terminal, and a line for each run elsewhere."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from runner.base.clock import Deadline, format_duration
from runner.base.text import printable
from runner.batch.jobs import Job, JobResult
from runner.evidence.console import Console, is_live
from runner.human.questions import Prompter, Question

if TYPE_CHECKING:
    from rich.progress import Progress as Bar


class Progress:
    def __init__(self, total: int) -> None:
        self.counts: Counter[str] = Counter()
        self._total = total
        self._bar: Bar | None = None
        if is_live():
            from rich import progress
            from rich.console import Console as RichConsole

            self._bar = progress.Progress(
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeRemainingColumn(),
                progress.TextColumn("{task.description}"),
                console=RichConsole(stderr=True),
                transient=True,
            )
            self._task = self._bar.add_task("", total=total)

    @property
    def tally(self) -> str:
        return ", ".join(f"{count} {status}" for status, count in self.counts.most_common())

    @contextmanager
    def showing(self, shown: bool = True) -> Iterator[None]:
        if self._bar is None:
            yield
            return
        begin, end = (
            (self._bar.start, self._bar.stop) if shown else (self._bar.stop, self._bar.start)
        )
        begin()
        try:
            yield
        finally:
            end()

    def add(self, job: Job, finished: JobResult) -> None:
        self.counts[finished.status] += 1
        place = f"[{self.counts.total()}/{self._total}]"
        line = f"{place} {finished.status:<9} {job.label}  {format_duration(finished.seconds)}"
        if error := finished.result.error:
            line += "".join(f"\n    {each}" for each in str(error).splitlines())
        for warning in finished.warnings:
            line += "".join(f"\n    {each}" for each in f"warning: {warning}".splitlines())
        if self._bar is None:
            Console().say((line, ""))
            return
        self._bar.update(self._task, advance=1, description=self.tally)
        if error or finished.warnings:
            self._bar.console.out(printable(line), highlight=False)


class ProgressAwarePrompter:
    """Takes the bar off the terminal while a question is on it."""

    def __init__(self, prompter: Prompter, progress: Progress) -> None:
        self.name = prompter.name
        self._prompter = prompter
        self._progress = progress

    def ask(self, question: Question, deadline: Deadline | None) -> str | None:
        with self._progress.showing(False):
            return self._prompter.ask(question, deadline)
