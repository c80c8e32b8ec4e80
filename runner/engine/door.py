"""The one door. Every action goes through `send`, whoever chose it, and is sent at most once."""

from contextlib import suppress
from dataclasses import dataclass, replace

from runner.clock import Deadline
from runner.drivers.actions import Action, Receipt
from runner.drivers.elements import Element
from runner.drivers.port import Driver, NotReady
from runner.engine import guarding, once
from runner.engine.effects import Sender
from runner.engine.finding import looks, timed_out
from runner.engine.photos import keep_screen
from runner.engine.proof import Proof, Rejection
from runner.engine.requests import Aim, Candidate, Request, take_aim
from runner.engine.run import Frame
from runner.errors import Failed, RunnerError, Uncertain
from runner.evidence.events import Intent, Outcome
from runner.evidence.stream import redacted
from runner.guard import policy
from runner.guard.secrets import HIDDEN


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
        aim = _get_ready(frame, request, driver, sender, proof)
        intent = _intent(frame, request, aim)
        if run.record:
            run.record.admit(redacted(intent, run.secrets))
        if not request.repeatable:
            once.take_keys(frame, intent.summary, commit=request.commit)
        run.emit(intent)
    except RunnerError as error:
        run.emit(Outcome(action=None, step=frame.step, outcome="not_sent", message=error.message))
        error.hints.append("nothing was sent")
        raise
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
    if driver and _is_pictured(frame, request, aim):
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
                if handle and handle not in (sparing and sparing.handle, app.dismissed.get(index)):
                    # One look only: the step's own search is waiting, and will come back here.
                    send(replace(frame, patient=False), click)
                    clicked = True
                app.dismissed[index] = handle
        finally:
            app.dismissing = False
    return clicked


def _get_ready(
    frame: Frame, request: Request, driver: Driver | None, sender: Sender, proof: Proof
) -> Aim:
    """Whatever takes time, a question or a picture, is followed by a fresh look."""
    approved, pictured = None, driver is None
    while True:
        aim = _find(frame, request, driver, sender, proof)
        concern = guarding.concern_about(frame, request, aim, frame.deadline())
        identity = aim.summary, aim.action.element and aim.action.element.handle
        if concern and approved != identity:
            guarding.get_approval(frame, _summary(request, aim), aim.action.verb, concern)
            approved = identity
        elif not pictured and _is_pictured(frame, request, aim):
            keep_screen(frame, "before", aim.action.element)
            pictured = True
        else:
            return aim


def _find(
    frame: Frame, request: Request, driver: Driver | None, sender: Sender, proof: Proof
) -> Aim:
    deadline = frame.deadline() if frame.patient else Deadline.after(0)
    for look in looks(driver, deadline, proof.tick):
        try:
            aim = _aim_past_banners(frame, request, driver, look)
            sender.prepare(aim.action, look)
            _learn_password(frame, aim.action, look)
            proof.look_before_sending(look)
            if aim.action.element and driver and _is_pictured(frame, request, aim):
                # Preparing may have scrolled, and the picture marks where the element is now.
                return _same_aim(aim, take_aim(request, driver, look))
            return aim
        except NotReady as error:
            last = error
    raise timed_out(frame, last, deadline) if frame.patient else last


def _same_aim(prepared: Aim, fresh: Aim) -> Aim:
    before, now = prepared.action.element, fresh.action.element
    if not before or not now or (before.handle, before.name) != (now.handle, now.name):
        raise NotReady(f"{before} keeps being replaced")
    return fresh


def _aim_past_banners(frame: Frame, request: Request, driver: Driver | None, look: Deadline) -> Aim:
    if driver is None or not request.candidates:
        return take_aim(request, driver, look)
    try:
        aim = take_aim(request, driver, look)
    except NotReady:
        if not dismiss(frame):
            raise
    else:
        if not dismiss(frame, sparing=aim.action.element):
            return aim
    return take_aim(request, driver, look)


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


def _learn_password(frame: Frame, action: Action, deadline: Deadline) -> None:
    if action.verb in ("fill", "type"):
        field = action.element or guarding.focused_field(frame, deadline)
        if field and field.password:
            frame.run.learn_password(action.text)


def _is_pictured(frame: Frame, request: Request, aim: Aim) -> bool:
    screens = frame.run.options.screens
    is_key = request.commit or guarding.chooser(frame, request, aim) == "model"
    return screens == "all" or (screens == "key" and is_key)


def _summary(request: Request, aim: Aim) -> str:
    if request.secret and aim.action.chords:
        return replace(aim, action=replace(aim.action, chords=())).summary
    return aim.summary


def _intent(frame: Frame, request: Request, aim: Aim) -> Intent:
    app = None if request.sender else frame.live_app
    target = aim.candidate and aim.candidate.target
    url = aim.action.text if request.verb == "open" else app.url if app else None
    into_password = aim.action.element and aim.action.element.password
    return Intent(
        action=next(frame.run.action_numbers),
        step=frame.step,
        address=frame.address + request.part,
        verb=aim.action.verb,
        summary=_summary(request, aim),
        app=app.name if app else None,
        target=target.to_data() if target else None,
        value=HIDDEN if aim.value and (request.secret or into_password) else aim.value,
        commit=request.commit,
        repeatable=request.repeatable,
        key=frame.claims[-1].key if frame.claims else None,
        chosen_by=guarding.chooser(frame, request, aim),
        origin=policy.origin(url),
    )
