"""Applies the guards to an action on its way through the door. They fail closed."""

from runner.base.clock import Deadline
from runner.base.errors import Declined, NeedsHuman
from runner.engine.actions.requests import ActionRequest, ResolvedAction
from runner.engine.actions.risk import RiskInspector
from runner.engine.context import StepContext
from runner.engine.human_questions import ask
from runner.engine.pause_checks import record, refused
from runner.guard import origins, policy
from runner.guard.policy import GuardFinding
from runner.human.questions import YES, Question

_CONFIRM = GuardFinding("confirm", "the mode is confirm, and it is a commit")
_COMMIT = GuardFinding("commit", "it is a commit")


def chooser(context: StepContext, request: ActionRequest, aim: ResolvedAction | None = None) -> str:
    """The least trusted of those who had a say in this action."""
    candidates = aim and aim.candidate, request.to
    says = [context.run.options.chosen_by, request.chosen_by]
    says += [candidate.chosen_by for candidate in candidates if candidate]
    return min(says, key=policy.CHOOSERS.index)


def refuse_forbidden(context: StepContext, request: ActionRequest) -> None:
    mode = context.run.options.mode
    if concern := policy.refusal(request.verb, mode, chooser(context, request)):
        raise refused(context.run, context.step, request.verb, concern)


def refuse_straying(
    context: StepContext, request: ActionRequest, aim: ResolvedAction, deadline: Deadline
) -> None:
    is_untrusted = chooser(context, request, aim) in policy.UNTRUSTED
    if is_untrusted and (
        concern := _straying(context, RiskInspector(context.driver, aim.action, deadline))
    ):
        raise refused(context.run, context.step, request.verb, concern)


def concern_about(
    context: StepContext, request: ActionRequest, aim: ResolvedAction, deadline: Deadline
) -> tuple[GuardFinding | None, object]:
    """Why a person must approve this action, if one must, and what such an approval would cover.

    Raises if nobody could approve it.
    """
    action, who = aim.action, chooser(context, request, aim)
    involved = [action.element, action.to]
    concern = _CONFIRM if request.commit and context.run.options.mode == "confirm" else None
    if who in policy.UNTRUSTED:
        scrutiny = RiskInspector(context.driver, action, deadline)
        forbidden = policy.refusal(action.verb, "auto", who) or _straying(context, scrutiny)
        if forbidden:
            raise refused(context.run, context.step, action.verb, forbidden)
        concern = scrutiny.concern() or (_COMMIT if request.commit else None)
        involved += scrutiny.reached
    return concern, [e and (e.handle, e.name, str(e), e.href) for e in involved]


def get_approval(context: StepContext, summary: str, verb: str, concern: GuardFinding) -> None:
    question = Question(
        text=f"Allow {summary}? It needs approval: {concern.message}.", kind="approval"
    )
    try:
        approved = ask(context, question) == YES
    except NeedsHuman:
        record(context.run, context.step, verb, "refused", concern)
        raise
    record(context.run, context.step, verb, "approved" if approved else "refused", concern)
    if not approved:
        raise Declined(f"{summary} was not approved")


def _straying(context: StepContext, scrutiny: RiskInspector) -> GuardFinding | None:
    """Where the app's own address or the author's steps have led counts as the app's too."""
    app, action = context.app_instance, scrutiny.action
    here = scrutiny.url() if app.url else None
    if app.led_by_author:
        app.led_to = here
    homes = app.url, app.led_to
    is_away = here and here not in homes and not origins.belongs(here, homes)
    if is_away and action.verb not in ("open", "close", "focus"):
        return GuardFinding(
            "origin", f"the page has left the app's origin for {origins.origin(here)}"
        )
    for url in scrutiny.destinations():
        if not origins.belongs(url, homes):
            return GuardFinding(
                "origin", f"it would leave the app's origin for {origins.origin(url)}"
            )
    return None
