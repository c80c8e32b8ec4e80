"""`expect` and `wait_for`."""

from runner.engine.looking.conditions import Check, Verdict
from runner.engine.run import Frame
from runner.engine.sending import door
from runner.engine.steps.dispatch import perform
from runner.language.plan import AnyOf, Condition, Expect, WaitFor


@perform.register
def _expect(step: Expect, frame: Frame) -> None:
    wait_until(frame, step.condition)


@perform.register
def _wait_for(step: WaitFor, frame: Frame) -> None:
    verdict = wait_until(frame, step.condition, optional=step.optional)
    if step.store:
        is_any = isinstance(step.condition, AnyOf)
        frame.scope.store(step.store, verdict.branch if is_any else bool(verdict.holds))


def wait_until(frame: Frame, condition: Condition, *, optional: bool = False) -> Verdict:
    """Raises unless it holds; or, when `optional`, unless it was plainly seen not to."""
    check = Check(frame, condition, asserted=not optional)
    deadline = frame.deadline()
    verdict = check.wait(deadline, lambda: check.driver and door.dismiss(frame))
    if verdict.holds or (optional and verdict.holds is False):
        return verdict
    absent = verdict.miss is not None and verdict.miss.absent
    waited = f" in {deadline}" if absent else f", after {deadline}" if deadline.passed else ""
    raise check.failure(verdict, verdict.why + waited)
