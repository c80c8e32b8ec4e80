"""`expect` and `wait_for`."""

from runner.engine.actions import send
from runner.engine.context import StepContext
from runner.engine.dispatch import perform
from runner.engine.queries.conditions import ConditionEvaluator, ConditionResult
from runner.language.plan import AnyOf, Condition, Expect, WaitFor


@perform.register
def _expect(step: Expect, context: StepContext) -> None:
    wait_until(context, step.condition)


@perform.register
def _wait_for(step: WaitFor, context: StepContext) -> None:
    verdict = wait_until(context, step.condition, optional=step.optional)
    if step.store:
        is_any = isinstance(step.condition, AnyOf)
        context.scope.store(step.store, verdict.branch if is_any else bool(verdict.holds))


def wait_until(
    context: StepContext, condition: Condition, *, optional: bool = False
) -> ConditionResult:
    """Raises unless it holds; or, when `optional`, unless it was plainly seen not to."""
    check = ConditionEvaluator(context, condition, asserted=not optional)
    deadline = context.deadline()
    verdict = check.wait(deadline, lambda: check.driver and send.dismiss(context))
    if verdict.holds or (optional and verdict.holds is False):
        return verdict
    absent = verdict.miss is not None and verdict.miss.absent
    waited = f" in {deadline}" if absent else f", after {deadline}" if deadline.passed else ""
    raise check.failure(verdict, verdict.why + waited)
