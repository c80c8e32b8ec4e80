"""Noticing, in the middle of a recipe, that an app's `sign_in.when` holds."""

from contextlib import suppress
from dataclasses import replace

from runner.base.errors import Failed
from runner.engine.app_instances import AppInstance
from runner.engine.context import StepContext
from runner.engine.queries.conditions import ConditionEvaluator
from runner.engine.restarts import RestartPoint, RestartRefusal, SignedOut


def is_signed_out(context: StepContext, app: AppInstance) -> bool:
    assert app.spec.sign_in
    there = replace(context, app=app, scope=app.scope)
    return ConditionEvaluator(there, app.spec.sign_in.when).now()


def stop_if_signed_out(context: StepContext) -> None:
    """Before a step that would act on the sign-in page, or take it for the application's."""
    verdict = _verdict(context)
    if isinstance(verdict, RestartPoint):
        raise SignedOut(context.app_instance.name, verdict)
    if verdict:
        raise Failed(*_explain(context, verdict))


def blame_signing_out(context: StepContext, failure: Failed) -> None:
    """After a step has failed. Raises SignedOut, or may add to the failure's hints."""
    verdict = _verdict(context)
    if isinstance(verdict, RestartPoint):
        raise SignedOut(context.app_instance.name, verdict) from failure
    if verdict:
        failure.hints += _explain(context, verdict)


def will_start_again(context: StepContext) -> bool:
    return isinstance(_verdict(context), RestartPoint)


def _verdict(context: StepContext) -> RestartPoint | RestartRefusal | None:
    """None unless the step's app is seen to be signed out."""
    app, run = context.app, context.run
    if app is None or app.session is None or run.restarts.signing_in or not run.restarts.attempts:
        return None
    # An app that cannot be looked at is the step's own problem, which it will report.
    with suppress(Failed):
        if not run.at_most_once.in_doubt and is_signed_out(context, app):
            return run.restarts.choose(app.name, app.session.last_write())
    return None


def _explain(context: StepContext, obstacle: RestartRefusal) -> list[str]:
    lines = (
        f"app {context.app_instance.name} has signed out",
        f"the runner does not sign in and start again, since {obstacle.why}",
        obstacle.advice,
    )
    return list(filter(None, lines))
