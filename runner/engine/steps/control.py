"""Groups, loops and the small steps between them.

Only `Failed` is ever handled here. `Uncertain` is not one, so nothing goes past an unknown outcome.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from runner.engine.looking.conditions import Check
from runner.engine.run import Frame
from runner.engine.sending.once import note_handled_failure, under_key
from runner.engine.steps.dispatch import LeaveLoop, Skip, leave_null, perform, recorded, run_steps
from runner.errors import Declined, Failed
from runner.language.plan import Block, Break, Fail, ForEach, Group, Repeat, Retry, Set


@perform.register
def _group(step: Group, frame: Frame) -> None:
    _run_block(step, frame, lambda frame: run_steps(frame, step.steps))


@perform.register
def _for_each(step: ForEach, frame: Frame) -> None:
    items = frame.scope.render(step.items)
    if not isinstance(items, list | tuple | range):
        kind = "null" if items is None else "text" if isinstance(items, str) else "something else"
        raise Failed(f"for_each needs a list, and was given {kind}")
    with suppress(LeaveLoop):
        for number, item in enumerate(items, 1):
            scope = frame.scope.inner()
            scope.bind(step.store or "item", item, secret=frame.scope.is_secret(step.items))
            try:
                _round(step, replace(frame, scope=scope), "item", number, len(items))
            except (Failed, Declined) as error:
                if not step.keep_going:
                    raise
                note_handled_failure(frame)
                frame.run.passed_over.append(error)


@perform.register
def _repeat(step: Repeat, frame: Frame) -> None:
    rounds = frame.scope.whole_number(step.rounds, "repeat")
    with suppress(LeaveLoop):
        for number in range(1, rounds + 1):
            _round(step, frame, "round", number, rounds)
            with frame.scope.showing("loop", _loop(number, rounds)):
                if step.until and Check(frame, step.until).now():
                    return
        if step.until:
            raise Failed(f"until did not hold after {rounds} rounds")


@perform.register
def _retry(step: Retry, frame: Frame) -> None:
    attempts = max(1, frame.scope.whole_number(step.attempts, "retry"))

    def attempt_all(frame: Frame) -> None:
        for number in range(1, attempts + 1):
            try:
                with recorded(frame, "round", f"attempt {number} of {attempts}", step.at) as inner:
                    run_steps(inner, step.steps)
                return
            except Failed as error:
                if number == attempts:
                    error.hints.append(f"that was attempt {number} of {attempts}")
                    raise

    _run_block(step, frame, attempt_all)


@perform.register
def _set(step: Set, frame: Frame) -> None:
    for name, value in step.values.items():
        frame.scope.store(name, frame.scope.render(value), secret=frame.scope.is_secret(value))


@perform.register
def _break(step: Break, frame: Frame) -> None:
    raise LeaveLoop


@perform.register
def _fail(step: Fail, frame: Frame) -> None:
    raise Failed(frame.scope.text(step.message))


def _round(step: Block, frame: Frame, noun: str, number: int, total: int) -> None:
    frame = replace(frame, address=f"{frame.address}#{number}")
    with (
        frame.scope.showing("loop", _loop(number, total)),
        recorded(frame, "round", f"{noun} {number} of {total}", step.at) as frame,
    ):
        _run_block(step, frame, lambda frame: run_steps(frame, step.steps))


def _run_block(step: Block, frame: Frame, body: Callable[[Frame], None]) -> None:
    """`catch` runs under the key too, so that a commit in it is covered."""

    def catching(frame: Frame) -> None:
        try:
            body(frame)
        except Failed as error:
            if step.catch is None:
                raise
            leave_null(frame, step.steps)
            note_handled_failure(frame)
            with frame.scope.showing("error", {"message": frame.run.secrets.redact(error.message)}):
                run_steps(frame, step.catch, "catch")

    if not under_key(frame, step.once, catching):
        leave_null(frame, step.children)
        raise Skip


def _loop(number: int, total: int) -> dict[str, object]:
    return {
        "index": number,
        "index0": number - 1,
        "first": number == 1,
        "last": number == total,
        "length": total,
    }
