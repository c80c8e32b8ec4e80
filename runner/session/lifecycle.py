"""One run from start to end: its folder, its records, its steps and its result."""

from __future__ import annotations

import itertools
import json
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runner.base import settings
from runner.base.errors import Invalid, Problem, RunnerError, Status, Unavailable
from runner.base.project import Project, new_run_id
from runner.base.secrets import HIDDEN, Secrets
from runner.base.version import __version__
from runner.engine import interrupts
from runner.engine.context import RunContext, StepContext
from runner.engine.hosts import DriverHosts
from runner.engine.inputs import bind_inputs
from runner.engine.options import Options
from runner.engine.recorded_run import RecordedRun
from runner.engine.scope import Scope
from runner.evidence.audit import Audit
from runner.evidence.events import Notice, RunEnded, RunStarted
from runner.evidence.report import write_report
from runner.evidence.result import Result, Usage
from runner.evidence.screenshots import ScreenshotStore
from runner.evidence.stream import EventStream, Listener, redacted
from runner.evidence.trace import TRACE_FILE, TraceWriter, pack
from runner.guard.policy import effective_mode
from runner.language.plan import Block, Plan
from runner.steps.use import run_recipe

if TYPE_CHECKING:
    from runner.llm.lock_entries import LockEntries
    from runner.llm.providers.model import Model

FRESH_LEDGER = (
    "each fresh checkout has an empty ledger, and so forgets its once keys; "
    "set RECIPE_LEDGER to a file that is kept between jobs, or to PostgreSQL"
)


def execute(
    plan: Plan,
    given: Mapping[str, object],
    options: Options,
    hosts: DriverHosts,
    *,
    listeners: Iterable[Listener] = (),
    record: RecordedRun | None = None,
) -> Result:
    """Never raises: however the run ends, that is its result."""
    secrets = Secrets()
    with interrupts.handled(), ExitStack() as stack:
        try:
            inputs = bind_inputs(plan, given, secrets)
            run = stack.enter_context(open_run(plan, options, hosts, secrets, listeners, record))
        except RunnerError as error:
            return Result(status=error.status, error=redacted(Problem.of(error), secrets))
        outputs: dict[str, Any] = {}
        try:
            emit_run_started(run, plan, inputs)
            outputs = _outputs(run, plan, inputs)
            status, problem = _ending_after_all_steps(run)
        except BaseException as error:
            status, problem = status_for_error(run, error)
        with interrupts.held():
            return finish_run(run, status, problem, outputs)


@contextmanager
def open_run(
    plan: Plan,
    options: Options,
    hosts: DriverHosts,
    secrets: Secrets,
    listeners: Iterable[Listener] = (),
    record: RecordedRun | None = None,
) -> Iterator[RunContext]:
    options = replace(options, mode=effective_mode(options.mode))
    project = Project(Path(record.start.project)) if record else Project.of(plan.path)
    folder = options.out.absolute() if options.out else project.make_state() / "runs" / new_run_id()
    model, locks = _for_marks(plan, options, record)
    trace = _new_trace(folder)
    run = RunContext(
        folder=folder,
        project=project,
        options=options,
        hosts=hosts,
        secrets=secrets,
        trace=trace,
        stream=EventStream(secrets, [Audit(project), trace, *listeners]),
        screenshots=ScreenshotStore(folder),
        record=record,
        opened_model=model,
        opened_locks=locks,
        action_numbers=itertools.count(record.last_number + 1 if record else 1),
    )
    try:
        yield run
    finally:
        run.close_ledger()
        if run.opened_model:
            run.opened_model.close()
        trace.close()


def emit_run_started(run: RunContext, plan: Plan, inputs: Mapping[str, Any]) -> None:
    plans = plan.with_used()
    lock_files = run.opened_locks.sources if run.opened_locks else {}
    secret = tuple(name for name in inputs if plan.inputs[name].secret)
    run.emit(
        RunStarted(
            run=run.folder.name,
            version=__version__,
            started=datetime.now().astimezone().isoformat(timespec="seconds"),
            name=plan.name,
            recipe=str(plan.path),
            project=str(run.project.root),
            sources={str(each.path): each.source for each in plans} | lock_files,
            inputs={name: pack(value) for name, value in inputs.items() if name not in secret},
            secret_inputs=secret,
            secret_sources={name: env for name in secret if (env := plan.inputs[name].env)},
            mode=run.options.mode,
            chosen_by=run.options.chosen_by,
            replay_of=run.record.start.run if run.record else None,
            inherited=run.record.inheritance() if run.record else (),
        )
    )
    if uses_once(plan):
        # Opened first, so that a ledger at fault stops the run before any app is started.
        run.ledger.look_up("")
        if settings.in_ci() and not settings.ledger():
            run.emit(Notice(message=FRESH_LEDGER))


def uses_once(plan: Plan) -> bool:
    return any(
        each.once or any(isinstance(step, Block) and step.once for step in each.walk())
        for each in plan.with_used()
    )


def status_for_error(run: RunContext, error: BaseException) -> tuple[Status, Problem]:
    cause = error.__cause__ if run.in_doubt else error
    is_bug = cause is not None and not isinstance(cause, RunnerError | KeyboardInterrupt)
    hints = (_keep_traceback(run, error),) if is_bug else ()
    if isinstance(error, RunnerError):
        status, problem = error.status, Problem(error.message, (*error.hints, *hints), error.at)
    elif isinstance(error, KeyboardInterrupt):
        status, problem = Status.INTERRUPTED, Problem("the run was interrupted")
    else:
        status, problem = Status.CRASHED, Problem("the runner crashed; this is its bug", hints)
    return Status.UNCERTAIN if run.in_doubt else status, problem


def finish_run(
    run: RunContext, status: Status, problem: Problem | None, outputs: dict[str, Any]
) -> Result:
    run.screenshots.close()
    model = run.opened_model
    result = Result(
        status=status,
        run_dir=run.folder,
        outputs=outputs,
        skipped=run.secrets.redact_data(run.skipped),
        model_calls=model.calls if model else 0,
        usage=Usage(model.input_tokens, model.output_tokens) if model else Usage(),
        error=redacted(problem, run.secrets),
    )
    data = result.to_json()
    # A full disk has already stopped the run; its result is still to be told.
    with suppress(RunnerError, OSError):
        if run.opened_locks:
            run.locks.settle(run, passed=status is Status.PASSED)
        for fault in run.screenshots.faults:
            run.emit(Notice(message=f"a picture could not be kept: {fault}"))
        run.emit(
            RunEnded(
                status=status.value,
                outputs=data["outputs"],
                skipped=tuple(run.skipped),
                error=problem,
            )
        )
        (run.folder / "result.json").write_text(json.dumps(data, indent=2) + "\n")
        write_report(run.folder)
    return result


def _for_marks(
    plan: Plan, options: Options, record: RecordedRun | None
) -> tuple[Model | None, LockEntries | None]:
    """A bad setting or lock file refuses a marked recipe before anything is started."""
    marked = [each for each in plan.with_used() if any(step.digest for step in each.walk())]
    if not marked:
        return None, None
    from runner.llm.lock_entries import LockEntries
    from runner.llm.providers.model import Model

    locks = LockEntries(record)
    for each in marked:
        locks.load(each)
    return Model(options.model), locks


def _outputs(run: RunContext, plan: Plan, inputs: Mapping[str, Any]) -> dict[str, Any]:
    outside = StepContext(run=run, plan=plan, scope=Scope(run.secrets), apps={}, app=None)
    outputs, secret = run_recipe(outside, plan, inputs) or ({}, set())
    return {
        name: HIDDEN if name in secret else run.secrets.redact_data(value)
        for name, value in outputs.items()
    }


def _ending_after_all_steps(run: RunContext) -> tuple[Status, Problem | None]:
    if not run.passed_over:
        return Status.PASSED, None
    status = Status.worst(error.status for error in run.passed_over)
    first = next(error for error in run.passed_over if error.status == status)
    others = [f"also: {error.message}" for error in run.passed_over if error is not first]
    if len(others) > 10:
        others[10:] = [f"and {len(others) - 10} more, which the report lists"]
    return status, Problem(first.message, (*first.hints, *others), first.at)


def _new_trace(folder: Path) -> TraceWriter:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if (folder / TRACE_FILE).exists():
            raise Invalid(
                f"{folder} already holds a run, whose record would be lost",
                "name a new folder with --out, or remove that one",
            )
        return TraceWriter(folder)
    except OSError as error:
        raise Unavailable(
            f"cannot make the run folder {folder}: {error.strerror}",
            "no action is sent without a record; choose a writable folder with --out",
        ) from error


def _keep_traceback(run: RunContext, error: BaseException) -> str:
    path = run.folder / "crash.txt"
    with suppress(OSError):
        text = run.secrets.redact("".join(traceback.format_exception(error)))
        path.write_text(text, encoding="utf-8", errors="backslashreplace")
    return f"please report it with the traceback in {path}"
