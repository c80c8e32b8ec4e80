"""The one door. Every action goes through `send`, whoever chose it, and is sent at most once."""

from contextlib import suppress
from dataclasses import dataclass, replace

from runner.drivers.actions import Action, Receipt
from runner.drivers.elements import Element
from runner.drivers.port import NotReady
from runner.engine.looking.photos import keep_screen
from runner.engine.run import Frame
from runner.engine.sending import guarding, once
from runner.engine.sending.effects import Sender
from runner.engine.sending.intents import intent_of
from runner.engine.sending.proof import Proof, Rejection
from runner.engine.sending.readying import Readying, is_pictured
from runner.engine.sending.requests import Aim, Candidate, Request
from runner.errors import Failed, RunnerError, Uncertain
from runner.evidence.events import Intent, Outcome
from runner.evidence.stream import redacted
from runner.guard.policy import UNTRUSTED


class Rejected(Failed):
    """An action was sent, and seen not to work."""


@dataclass(frozen=True, slots=True)
class Sent:
    intent: Intent
    aim: Aim


def send(frame: Frame, request: Request) -> Sent:
    """Returns if the outcome is `done`. Otherwise raises: Uncertain for `unknown`, Rejected for
    `rejected`, and any other error for `not_sent`."""
    run = frame.run
    if run.in_doubt:
        raise Uncertain("an earlier action's outcome is unknown, so no other is sent")
    try:
        guarding.refuse_forbidden(frame, request)
        driver = None if request.sender else frame.driver
        sender = request.sender or frame.driver
        proof = Proof(frame, request, driver)
        aim = Readying(frame, request, driver, sender, proof, dismiss).aim()
        intent = intent_of(frame, request, aim)
        if run.record:
            run.record.admit(redacted(intent, run.secrets))
        if not request.repeatable:
            once.take_keys(frame, intent.summary, commit=request.commit)
        run.emit(intent)
    except RunnerError as error:
        run.emit(Outcome(action=None, step=frame.step, outcome="not_sent", message=error.message))
        error.hints.append("nothing was sent")
        raise
    if driver and not frame.live_app.dismissing:
        frame.live_app.led_by_author = intent.chosen_by not in UNTRUSTED
    try:
        rejection = _send_and_prove(frame, request, sender, aim.action, proof)
        outcome = "rejected" if rejection else "done"
        message = rejection.message if rejection else None
        run.emit(Outcome(action=intent.action, step=frame.step, outcome=outcome, message=message))
    except BaseException as error:
        raise give_up(frame, intent, error) from error
    if request.commit and rejection is None:
        once.commit_done(frame)
    if request.commit and rejection and frame.claims:
        frame.claims[-1].turned_down = rejection.turned_down
    if rejection:
        message, *hints = rejection.message.splitlines()
        raise Rejected(f"{intent.summary} was sent, but {message}", *hints)
    if driver and is_pictured(frame, request, aim):
        keep_screen(frame, "after")
    return Sent(intent, aim)


def give_up(frame: Frame, intent: Intent, cause: BaseException) -> Uncertain:
    """Declare an action's outcome unknown. From here on, the run sends nothing."""
    frame.run.in_doubt = True
    if isinstance(cause, RunnerError):
        why, hints = cause.message, cause.hints
    elif isinstance(cause, KeyboardInterrupt):
        why, hints = "the run was interrupted before it was seen to work", []
    else:
        why, hints = f"the runner broke with {type(cause).__name__}", []
    with suppress(RunnerError):
        frame.run.emit(
            Outcome(action=intent.action, step=frame.step, outcome="unknown", message=why)
        )
    look = f"look in {intent.app}" if intent.app else "check what it did"
    return Uncertain(
        f"{intent.summary} was sent, but {why}",
        *hints,
        f"action {intent.action} may or may not have worked, and is not sent again: {look}",
    )


def dismiss(frame: Frame, sparing: Element | None = None) -> bool:
    """Click whatever the app lists under `dismiss`, if it has turned up. True if anything was."""
    app = frame.live_app
    if frame.run.options.mode == "read-only" or app.dismissing:
        return False
    clicked = False
    for index, spec in enumerate(app.spec.dismiss):
        target = app.scope.target(spec)
        click = Request(
            verb="click",
            shape=lambda _: Action(verb="click"),
            candidates=(Candidate(target),),
            repeatable=True,
            part=f".dismiss{index}",
        )
        app.dismissing = True
        try:
            with suppress(NotReady):
                found = frame.driver.find(target, frame.deadline(), limit=1)
                handle = found.elements[0].handle if found.count == 1 else ""
                last_handle, last_step = app.dismissed.get(index, ("", 0))
                is_new = handle not in ("", sparing and sparing.handle, last_handle)
                # Once in a step, or one that redraws itself would be clicked at every look.
                if is_new and last_step != frame.step:
                    # One look only: the step's own search is waiting, and will come back here.
                    send(replace(frame, patient=False), click)
                    clicked = True
                    app.dismissed[index] = handle, frame.step
                elif not handle:
                    app.dismissed[index] = "", last_step
        finally:
            app.dismissing = False
    return clicked


def _send_and_prove(
    frame: Frame, request: Request, sender: Sender, action: Action, proof: Proof
) -> Rejection | None:
    if request.commit and frame.claims:
        frame.claims[-1].commit_sent = True
    deadline = frame.deadline()
    receipt = sender.send(action, deadline)
    if complaint := _complaint(request, receipt):
        return Rejection(complaint)
    if request.store:
        frame.scope.store(request.store, receipt.result, secret=request.secret)
    return proof.wait(deadline, lambda: dismiss(frame))


def _complaint(request: Request, receipt: Receipt) -> str | None:
    if receipt.rejected or request.forgive_misread or not receipt.misread:
        return receipt.rejected
    return "the field reads back differently" if request.secret else receipt.misread
