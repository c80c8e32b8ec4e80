"""Applies the guards to an action on its way through the door. They fail closed."""

from runner.clock import Deadline
from runner.drivers.elements import Element
from runner.drivers.targets import Target
from runner.engine.asking import ask
from runner.engine.requests import Aim, Request
from runner.engine.run import Frame
from runner.errors import Declined, NeedsHuman
from runner.evidence.events import GuardDecided
from runner.guard import policy
from runner.guard.policy import Concern
from runner.people.questions import YES, Question


def chooser(frame: Frame, request: Request, aim: Aim | None = None) -> str:
    """The least trusted of those who had a say in this action."""
    says = [frame.run.options.chosen_by, request.chosen_by]
    if aim and aim.candidate:
        says.append(aim.candidate.chosen_by)
    return min(says, key=("client", "model", "lock", "recipe").index)


def refuse_forbidden(frame: Frame, request: Request) -> None:
    mode = frame.run.options.mode
    if concern := policy.refusal(request.verb, mode, chooser(frame, request)):
        raise _refused(frame, request.verb, concern)


def concern_about(frame: Frame, request: Request, aim: Aim, deadline: Deadline) -> Concern | None:
    """Why a person must approve this action, if one must. Raises if nobody could."""
    action = aim.action
    if chooser(frame, request, aim) in policy.UNTRUSTED:
        element = _reached(frame, aim, deadline)
        link = element.href if element and action.verb not in ("hover", "scroll") else None
        destination = action.text if action.verb == "open" else link
        if concern := policy.leaving(destination, frame.live_app.url):
            raise _refused(frame, action.verb, concern)
        if action.verb not in ("open", "hover", "scroll"):
            return policy.doubt(element, " ".join(action.items), commit=request.commit)
    if request.commit and frame.run.options.mode == "confirm":
        return Concern("confirm", "the mode is confirm, and it is a commit")
    return None


def get_approval(frame: Frame, summary: str, verb: str, concern: Concern) -> None:
    question = Question(
        text=f"Allow {summary}? It needs approval: {concern.message}.", kind="approval"
    )
    try:
        approved = ask(frame, question) == YES
    except NeedsHuman:
        _record(frame, verb, "refused", concern)
        raise
    _record(frame, verb, "approved" if approved else "refused", concern)
    if not approved:
        raise Declined(f"{summary} was not approved")


def focused_field(frame: Frame, deadline: Deadline) -> Element | None:
    """Where keys with no target would go."""
    fields = frame.driver.find(Target(role="textbox"), deadline, limit=200).elements
    return next((field for field in fields if field.focused), None)


def _reached(frame: Frame, aim: Aim, deadline: Deadline) -> Element | None:
    """A coordinate is judged by the element under it."""
    element, at = aim.action.element, aim.action.at
    if element is None:
        return focused_field(frame, deadline)
    if at is None:
        return element
    if element.box is None:
        return None
    x, y, width, height = element.box
    return frame.driver.element_at(x + at[0] * width, y + at[1] * height, deadline)


def _refused(frame: Frame, verb: str, concern: Concern) -> NeedsHuman:
    _record(frame, verb, "refused", concern)
    return NeedsHuman(f"{verb} was refused: {concern.message}")


def _record(frame: Frame, verb: str, state: str, concern: Concern) -> None:
    frame.run.emit(
        GuardDecided(
            step=frame.step, verb=verb, state=state, rule=concern.rule, message=concern.message
        )
    )
