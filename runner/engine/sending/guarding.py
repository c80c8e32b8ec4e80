"""Applies the guards to an action on its way through the door. They fail closed."""

from runner.clock import Deadline
from runner.engine.asking import ask
from runner.engine.run import Frame
from runner.engine.sending.requests import Aim, Request
from runner.engine.sending.scrutiny import Scrutiny
from runner.engine.yielding import record, refused
from runner.errors import Declined, NeedsHuman
from runner.guard import origins, policy
from runner.guard.policy import Concern
from runner.people.questions import YES, Question

_CONFIRM = Concern("confirm", "the mode is confirm, and it is a commit")
_COMMIT = Concern("commit", "it is a commit")


def chooser(frame: Frame, request: Request, aim: Aim | None = None) -> str:
    """The least trusted of those who had a say in this action."""
    candidates = aim and aim.candidate, request.to
    says = [frame.run.options.chosen_by, request.chosen_by]
    says += [candidate.chosen_by for candidate in candidates if candidate]
    return min(says, key=policy.CHOOSERS.index)


def refuse_forbidden(frame: Frame, request: Request) -> None:
    mode = frame.run.options.mode
    if concern := policy.refusal(request.verb, mode, chooser(frame, request)):
        raise refused(frame.run, frame.step, request.verb, concern)


def refuse_straying(frame: Frame, request: Request, aim: Aim, deadline: Deadline) -> None:
    is_untrusted = chooser(frame, request, aim) in policy.UNTRUSTED
    if is_untrusted and (concern := _straying(frame, Scrutiny(frame.driver, aim.action, deadline))):
        raise refused(frame.run, frame.step, request.verb, concern)


def concern_about(
    frame: Frame, request: Request, aim: Aim, deadline: Deadline
) -> tuple[Concern | None, object]:
    """Why a person must approve this action, if one must, and what such an approval would cover.

    Raises if nobody could approve it.
    """
    action, who = aim.action, chooser(frame, request, aim)
    involved = [action.element, action.to]
    concern = _CONFIRM if request.commit and frame.run.options.mode == "confirm" else None
    if who in policy.UNTRUSTED:
        scrutiny = Scrutiny(frame.driver, action, deadline)
        forbidden = policy.refusal(action.verb, "auto", who) or _straying(frame, scrutiny)
        if forbidden:
            raise refused(frame.run, frame.step, action.verb, forbidden)
        concern = scrutiny.concern() or (_COMMIT if request.commit else None)
        involved += scrutiny.reached
    return concern, [e and (e.handle, e.name, str(e), e.href) for e in involved]


def get_approval(frame: Frame, summary: str, verb: str, concern: Concern) -> None:
    question = Question(
        text=f"Allow {summary}? It needs approval: {concern.message}.", kind="approval"
    )
    try:
        approved = ask(frame, question) == YES
    except NeedsHuman:
        record(frame.run, frame.step, verb, "refused", concern)
        raise
    record(frame.run, frame.step, verb, "approved" if approved else "refused", concern)
    if not approved:
        raise Declined(f"{summary} was not approved")


def _straying(frame: Frame, scrutiny: Scrutiny) -> Concern | None:
    """Where the app's own address or the author's steps have led counts as the app's too."""
    app, action = frame.live_app, scrutiny.action
    here = scrutiny.url() if app.url else None
    if app.led_by_author:
        app.led_to = here
    homes = app.url, app.led_to
    is_away = here and here not in homes and not origins.belongs(here, homes)
    if is_away and action.verb not in ("open", "close", "focus"):
        return Concern("origin", f"the page has left the app's origin for {origins.origin(here)}")
    for url in scrutiny.destinations():
        if not origins.belongs(url, homes):
            return Concern("origin", f"it would leave the app's origin for {origins.origin(url)}")
    return None
