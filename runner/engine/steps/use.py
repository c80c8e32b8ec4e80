"""Running a whole recipe: the one that was asked for, or another through `use`."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from runner.engine.apps import apps_of
from runner.engine.inputs import bind_inputs
from runner.engine.looking.photos import keep_screen
from runner.engine.run import Frame
from runner.engine.scope import Scope
from runner.engine.sending.once import under_key
from runner.engine.steps.dispatch import Skip, leave_null, perform, run_steps
from runner.errors import Failed, Invalid
from runner.language.plan import Plan, Use


@perform.register
def _use(step: Use, frame: Frame) -> None:
    given = frame.scope.render(step.inputs)
    secret = [name for name, value in step.inputs.items() if frame.scope.is_secret(value)]
    for name, value in given.items():
        # The trace may hold it already, since the caller did not know it for a secret.
        if name not in secret and name in step.plan.inputs and step.plan.inputs[name].secret:
            frame.run.learn_password(str(value))
    try:
        inputs = bind_inputs(
            step.plan,
            given,
            frame.run.secrets,
            given_in=frame.plan.path.parent,
            given_secret=secret,
        )
    except Invalid as error:
        raise Failed(f"{step.plan.path.name}: {error.message}", *error.hints) from None
    ended = run_recipe(frame, step.plan, inputs, secret)
    if ended is None:
        raise Skip
    outputs, secret_outputs = ended
    if step.store:
        frame.scope.store(step.store, outputs, secret=bool(secret_outputs))


def run_recipe(
    caller: Frame, plan: Plan, inputs: Mapping[str, Any], secret: Collection[str] = ()
) -> tuple[dict[str, Any], set[str]] | None:
    """The outputs and the names of the secret ones, or None if the recipe's `once` key is done."""
    run = caller.run
    scope = Scope(run.secrets)
    scope.bind("run", {"dir": str(run.folder)})
    for name, value in inputs.items():
        scope.bind(name, value, secret=plan.inputs[name].secret or name in secret)
    with apps_of(plan, scope, run, caller.apps) as apps:
        frame = replace(
            caller,
            plan=plan,
            scope=scope,
            apps=apps,
            app=apps[next(iter(plan.apps))] if plan.apps else caller.app,
            timeout=caller.timeout if plan.timeout is None else plan.timeout,
        )
        if not under_key(frame, plan.once, partial(_steps_then_finally, outside=frame)):
            return None
        for name in plan.apps:
            if name not in caller.apps:
                keep_screen(replace(frame, app=apps[name]), "end")
    if run.passed_over and not caller.step:
        return {}, set()
    outputs = {name: scope.render(value) for name, value in plan.outputs.items()}
    return outputs, {name for name, value in plan.outputs.items() if scope.is_secret(value)}


def _steps_then_finally(frame: Frame, outside: Frame) -> None:
    """`finally` stands outside the recipe's key: tidying up must not mark the work as done."""

    def tidy() -> None:
        if not frame.run.taken_over:
            run_steps(outside, frame.plan.finally_steps, "finally")

    try:
        run_steps(frame, frame.plan.steps)
    except Failed as error:
        leave_null(frame, frame.plan.steps)
        try:
            tidy()
        except Failed as second:
            error.hints.append(f"then finally failed too, at {second.at}: {second.message}")
        raise
    tidy()
