"""The one door. Every action goes through `send`, whoever chose it, and is sent at most once."""

from contextlib import suppress
from dataclasses import dataclass, replace

from runner.base.errors import Failed, RunnerError, Uncertain
from runner.drivers.driver import NotReady
from runner.engine.actions import guard_checks, once
from runner.engine.actions.effects import ActionExecutor
from runner.engine.actions.intents import intent_of
from runner.engine.actions.prepare import ActionPreparer, is_pictured
from runner.engine.actions.requests import ActionRequest, ResolvedAction, TargetCandidate
from runner.engine.actions.verification import OutcomeVerifier, Rejection
from runner.engine.context import StepContext
from runner.engine.queries.screenshots import keep_screen
from runner.evidence.events import Intent, Outcome
from runner.evidence.stream import redacted
from runner.guard.policy import UNTRUSTED
from runner.ui.actions import Action, ActionResult
from runner.ui.elements import Element


class ActionRejected(Failed):
    """An action was sent, and seen not to work."""


@dataclass(frozen=True, slots=True)
class SentAction:
    intent: Intent
    aim: ResolvedAction


def send(context: StepContext, request: ActionRequest) -> SentAction:
    """Returns if the outcome is `done`. Otherwise raises: Uncertain for `unknown`, Rejected for
    `rejected`, and any other error for `not_sent`."""
    run = context.run
    if run.in_doubt:
        raise Uncertain("an earlier action's outcome is unknown, so no other is sent")
    try:
        guard_checks.refuse_forbidden(context, request)
        driver = None if request.sender else context.driver
        sender = request.sender or context.driver
        proof = OutcomeVerifier(context, request, driver)
        aim = ActionPreparer(context, request, driver, sender, proof, dismiss).aim()
        intent = intent_of(context, request, aim)
        if run.record:
            run.record.admit(redacted(intent, run.secrets))
        if not request.repeatable:
            once.take_keys(context, intent.summary, commit=request.commit)
        run.emit(intent)
    except RunnerError as error:
        run.emit(Outcome(action=None, step=context.step, outcome="not_sent", message=error.message))
        error.hints.append("nothing was sent")
        raise
    if driver and not context.app_instance.dismissing:
        context.app_instance.led_by_author = intent.chosen_by not in UNTRUSTED
    try:
        rejection = _send_and_prove(context, request, sender, aim.action, proof)
        outcome = "rejected" if rejection else "done"
        message = rejection.message if rejection else None
        run.emit(Outcome(action=intent.action, step=context.step, outcome=outcome, message=message))
    except BaseException as error:
        raise mark_uncertain(context, intent, error) from error
    if request.commit and rejection is None:
        once.commit_done(context)
    if request.commit and rejection and context.claims:
        context.claims[-1].turned_down = rejection.turned_down
    if rejection:
        message, *hints = rejection.message.splitlines()
        raise ActionRejected(f"{intent.summary} was sent, but {message}", *hints)
    if driver and is_pictured(context, request, aim):
        keep_screen(context, "after")
    return SentAction(intent, aim)


def mark_uncertain(context: StepContext, intent: Intent, cause: BaseException) -> Uncertain:
    """Declare an action's outcome unknown. From here on, the run sends nothing."""
    context.run.in_doubt = True
    if isinstance(cause, RunnerError):
        why, hints = cause.message, cause.hints
    elif isinstance(cause, KeyboardInterrupt):
        why, hints = "the run was interrupted before it was seen to work", []
    else:
        why, hints = f"the runner broke with {type(cause).__name__}", []
    with suppress(RunnerError):
        context.run.emit(
            Outcome(action=intent.action, step=context.step, outcome="unknown", message=why)
        )
    look = f"look in {intent.app}" if intent.app else "check what it did"
    return Uncertain(
        f"{intent.summary} was sent, but {why}",
        *hints,
        f"action {intent.action} may or may not have worked, and is not sent again: {look}",
    )


def dismiss(context: StepContext, sparing: Element | None = None) -> bool:
    """Click whatever the app lists under `dismiss`, if it has turned up. True if anything was."""
    app = context.app_instance
    if context.run.options.mode == "read-only" or app.dismissing:
        return False
    clicked = False
    for index, spec in enumerate(app.spec.dismiss):
        target = app.scope.target(spec)
        click = ActionRequest(
            verb="click",
            shape=lambda _: Action(verb="click"),
            candidates=(TargetCandidate(target),),
            repeatable=True,
            part=f".dismiss{index}",
        )
        app.dismissing = True
        try:
            with suppress(NotReady):
                found = context.driver.find(target, context.deadline(), limit=1)
                handle = found.elements[0].handle if found.count == 1 else ""
                last_handle, last_step = app.dismissed.get(index, ("", 0))
                is_new = handle not in ("", sparing and sparing.handle, last_handle)
                # Once in a step, or one that redraws itself would be clicked at every look.
                if is_new and last_step != context.step:
                    # One look only: the step's own search is waiting, and will come back here.
                    send(replace(context, patient=False), click)
                    clicked = True
                    app.dismissed[index] = handle, context.step
                elif not handle:
                    app.dismissed[index] = "", last_step
        finally:
            app.dismissing = False
    return clicked


def _send_and_prove(
    context: StepContext,
    request: ActionRequest,
    sender: ActionExecutor,
    action: Action,
    proof: OutcomeVerifier,
) -> Rejection | None:
    if request.commit and context.claims:
        context.claims[-1].commit_sent = True
    deadline = context.deadline()
    receipt = sender.send(action, deadline)
    if complaint := _complaint(request, receipt):
        return Rejection(complaint)
    if request.store:
        context.scope.store(request.store, receipt.result, secret=request.secret)
    return proof.wait(deadline, lambda: dismiss(context))


def _complaint(request: ActionRequest, receipt: ActionResult) -> str | None:
    if receipt.rejected or request.forgive_misread or not receipt.misread:
        return receipt.rejected
    return "the field reads back differently" if request.secret else receipt.misread
