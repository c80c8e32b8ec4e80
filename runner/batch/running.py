"""Works through a batch, and keeps its records: the results, the summary and the JUnit file."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from runner.base.errors import Failed, Problem, RunnerError, Status, Unavailable
from runner.base.files import write_atomically
from runner.base.project import Project
from runner.batch.jobs import Executor, Job, JobResult, lost
from runner.batch.planning import Batch
from runner.batch.progress import Progress
from runner.batch.results import ResultsFile
from runner.engine import interrupts
from runner.evidence.junit import Case, write_junit
from runner.evidence.report import SummaryRow, write_summary
from runner.evidence.result import RESULT_FORMAT, Result

# When this many in a row find something missing, so would all the rest.
_MOST_UNAVAILABLE = 3


@dataclass
class BatchResult:
    batch: Batch
    finished: dict[int, JobResult] = field(default_factory=dict)
    # What went wrong with the batch itself, as against any one run.
    problems: list[tuple[Status, Problem]] = field(default_factory=list)

    @property
    def status(self) -> Status:
        of_runs = [each.result.status for each in self.finished.values()]
        return Status.worst([*of_runs, *(status for status, _ in self.problems)])

    def note(self, error: RunnerError) -> None:
        self.problems.append((error.status, Problem.of(error)))

    def to_json(self) -> dict[str, Any]:
        not_run = Result(status=Status.PASSED).to_json() | {"status": "not_run", "exit_code": None}
        runs = [self.finished.get(job.index) for job in self.batch.jobs]
        return {
            "format": RESULT_FORMAT,
            "status": self.status.value,
            "exit_code": self.status.exit_code,
            "runs": [run.result.to_json() if run else not_run for run in runs],
        }


def run_batch(
    batch: Batch,
    crew: Executor,
    progress: Progress,
    results: ResultsFile | None,
    junit: Path | None,
) -> BatchResult:
    ending = BatchResult(batch)
    started: list[Job] = []
    unavailable = 0

    def jobs() -> Iterator[Job]:
        for job in batch.jobs:
            if interrupts.received.is_set() or unavailable >= _MOST_UNAVAILABLE:
                return
            started.append(job)
            yield job

    def record(finished: JobResult) -> None:
        ending.finished[finished.index] = finished
        progress.add(batch.jobs[finished.index], finished)
        if results:
            results.add(finished)

    _make_folder(batch)
    with progress.showing():
        try:
            for finished in crew.work(jobs()):
                is_missing = finished.result.status is Status.UNAVAILABLE
                unavailable = unavailable + 1 if is_missing else 0
                with interrupts.held():
                    record(finished)
        except KeyboardInterrupt:
            pass
        except RunnerError as error:
            ending.note(error)
        for job in started:
            if job.index not in ending.finished:
                record(lost(job, "the batch was stopped", 0))
    if interrupts.received.is_set():
        ending.problems.append((Status.INTERRUPTED, Problem("the batch was interrupted")))
    elif unavailable >= _MOST_UNAVAILABLE and len(started) < len(batch.jobs):
        ending.note(Unavailable(f"the batch stopped after {unavailable} runs were unavailable"))
    with interrupts.held():
        _keep_records(ending, results, junit)
    return ending


def _make_folder(batch: Batch) -> None:
    Project.of(next(iter(batch.plans.values())).path).make_state()
    try:
        batch.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Unavailable(f"cannot make the run folder {batch.folder}: {error.strerror}") from error


def _keep_records(ending: BatchResult, results: ResultsFile | None, junit: Path | None) -> None:
    """One record that cannot be written does not cost the others."""
    batch = ending.batch
    runs = [(job, ending.finished.get(job.index)) for job in batch.jobs]
    cases = (_case(batch, job, run) for job, run in runs)
    rows = [_summary_row(job, run) for job, run in runs]
    for keep in (
        lambda: results.save() if results else None,
        lambda: write_junit(junit, cases) if junit else None,
        lambda: write_summary(batch.folder / "report.html", batch.title, rows),
        lambda: write_atomically(
            batch.folder / "result.json", json.dumps(ending.to_json(), indent=2).encode() + b"\n"
        ),
    ):
        try:
            keep()
        except Failed as error:
            ending.note(Unavailable(error.message, *error.hints))
        except RunnerError as error:
            ending.note(error)
        except OSError as error:
            ending.note(Unavailable(f"cannot write {error.filename}: {error.strerror}"))


def _case(batch: Batch, job: Job, run: JobResult | None) -> Case:
    return Case(
        name=job.label,
        group=batch.plans[job.recipe].name,
        result=run.result if run else None,
        seconds=run.seconds if run else 0,
        skipped=bool(run and run.skipped),
    )


def _summary_row(job: Job, run: JobResult | None) -> SummaryRow:
    if run is None:
        return SummaryRow(label=job.label, status="not_run")
    return SummaryRow(
        label=job.label,
        status=run.status,
        seconds=run.seconds,
        error=run.result.error.message if run.result.error else "",
        run_dir=run.result.run_dir,
    )
