"""What every step has in common: its app, timeout and `if`, and its place in the trace."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import singledispatch

from runner import clock
from runner.engine.looking.conditions import Check
from runner.engine.looking.photos import keep_screen
from runner.engine.run import Frame
from runner.engine.sending.proof import stray_dialog
from runner.engine.steps.titles import title
from runner.errors import Failed, Position, Problem, RunnerError, Status
from runner.evidence.events import StepEnded, StepStarted
from runner.language.plan import Block, Set, Step, Use

# The debugger puts itself here.
around_each_step: ContextVar[Callable[[Step, Frame, Callable[[], None]], None]] = ContextVar(
    "around_each_step", default=lambda step, frame, attempt: attempt()
)


class LeaveLoop(Exception):
    """Raised by `break`, and caught by the innermost loop."""


class Skip(Exception):
    """Raised by a step that turns out to have nothing to do."""


@dataclass
class _Ending:
    status: str = Status.PASSED
    error: Problem | None = None


@singledispatch
def perform(step: Step, frame: Frame) -> None:
    raise NotImplementedError(type(step).__name__)


def run_steps(frame: Frame, steps: Sequence[Step], section: str = "") -> None:
    """`section` keeps the addresses of `else`, `catch` and `finally` apart from the others."""
    prefix = f"{frame.address}/" if frame.address else ""
    for number, step in enumerate(steps, 1):
        _run_step(frame, step, f"{prefix}{section}{number}")


@contextmanager
def recorded(frame: Frame, kind: str, heading: str, at: Position) -> Iterator[Frame]:
    """Give what happens inside a number, a start and an end in the trace."""
    run = frame.run
    parent, frame = frame.step or None, replace(frame, step=next(run.step_numbers))
    began, ending = clock.now(), _Ending()
    run.emit(
        StepStarted(
            step=frame.step, parent=parent, address=frame.address, kind=kind, title=heading, at=at
        )
    )
    try:
        yield frame
    except Skip:
        ending.status = "skipped"
    except LeaveLoop:
        raise
    except RunnerError as error:
        ending.status = error.status
        if not error.recorded:
            error.recorded, error.at = True, error.at or at
            ending.error = Problem.of(error)
            with suppress(RunnerError):
                keep_screen(frame, "failure")
        raise
    except BaseException as error:
        ending.status = (
            Status.INTERRUPTED if isinstance(error, KeyboardInterrupt) else Status.CRASHED
        )
        raise
    finally:
        ended = StepEnded(
            step=frame.step,
            status=str(ending.status),
            seconds=round(clock.now() - began, 4),
            error=ending.error,
        )
        # A trace that breaks now refuses the next intent, and must not hide how this step ended.
        with suppress(RunnerError):
            run.emit(ended)


def leave_null(frame: Frame, steps: Sequence[Step]) -> None:
    """A name that a skipped step would have been the first to store is null."""
    for step in steps:
        names = list(step.values) if isinstance(step, Set) else []
        if step.store and not isinstance(step, Block):
            names.append(step.store)
        for name in names:
            if name not in frame.scope.values:
                frame.scope.store(name, None)
        if not (isinstance(step, Block) and step.store):
            leave_null(frame, step.children)


def _run_step(outer: Frame, step: Step, address: str) -> None:
    frame = replace(
        outer,
        address=address,
        app=outer.apps[step.app] if step.app else outer.app,
        timeout=outer.timeout if step.timeout is None else step.timeout,
        step_id=step.id,
    )
    with recorded(frame, *title(step, frame), step.at) as frame:
        try:
            around_each_step.get()(step, frame, lambda: _attempt(step, frame))
        finally:
            leave_null(frame, [step])


def _attempt(step: Step, frame: Frame) -> None:
    if step.when is None or Check(frame, step.when).now():
        perform(step, frame)
    elif isinstance(step, Block) and step.otherwise:
        run_steps(frame, step.otherwise, "else")
    else:
        raise Skip
    driver = frame.app and frame.app.started
    if driver and not isinstance(step, Block | Use) and (stray := stray_dialog(driver)):
        raise Failed(*stray.splitlines())
