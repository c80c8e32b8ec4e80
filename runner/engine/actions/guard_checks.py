"""Applies the guards to an action before it is sent. In doubt, they refuse."""

from runner.base.clock import Deadline
from runner.base.errors import Declined, NeedsHuman
from runner.engine.actions.requests import ActionRequest, ResolvedAction
from runner.engine.actions.risk import RiskInspector
from runner.engine.context import StepContext
from runner.engine.human_questions import ask
from runner.engine.pause_checks import record_decision, refused
from runner.evidence.events import GuardDecision
from runner.guard import origins
from runner.guard.policy import Chooser, GuardFinding, Mode
from runner.human.questions import YES, Question
from runner.language.verbs import Access, Verb
from runner.ui.actions import Action

_CONFIRM = GuardFinding("confirm", "the mode is confirm, and it is a commit")
_READ_ONLY = GuardFinding("read-only", "the mode is read-only")
_COMMIT = GuardFinding("commit", "it is a commit")


def chooser(
    context: StepContext, request: ActionRequest, resolved: ResolvedAction | None = None
) -> Chooser:
    """The least trusted of those who had a say in this action."""
    candidates = resolved and resolved.candidate, request.to
    return Chooser.least_trusted(
        context.run.options.chosen_by,
        request.chosen_by,
        *(candidate.chosen_by for candidate in candidates if candidate),
    )


def refuse_forbidden(context: StepContext, request: ActionRequest) -> None:
    """What no approval can allow, as far as it shows before any element is known."""
    verb = request.verb
    if context.run.options.mode == Mode.READ_ONLY and not verb.read_only:
        raise refused(context.run, context.step, verb.name, _READ_ONLY)
    if finding := _access_finding(verb, chooser(context, request)):
        raise refused(context.run, context.step, verb.name, finding)


def refuse_leaving_origin(
    context: StepContext, request: ActionRequest, resolved: ResolvedAction, deadline: Deadline
) -> None:
    if chooser(context, request, resolved).is_trusted:
        return
    if finding := _origin_finding(context, _inspector(context, resolved.action, deadline)):
        raise refused(context.run, context.step, request.verb.name, finding)


def approval_needed(
    context: StepContext, request: ActionRequest, resolved: ResolvedAction, deadline: Deadline
) -> tuple[GuardFinding | None, object]:
    """Why a person must approve this action, if one must, and what such an approval would cover.

    Raises if nobody could approve it.
    """
    action, who = resolved.action, chooser(context, request, resolved)
    involved = [action.element, action.to]
    finding = _CONFIRM if request.commit and context.run.options.mode == Mode.CONFIRM else None
    if not who.is_trusted:
        inspector = _inspector(context, action, deadline)
        if forbidden := _access_finding(inspector.verb, who) or _origin_finding(context, inspector):
            raise refused(context.run, context.step, action.verb, forbidden)
        finding = inspector.finding() or (_COMMIT if request.commit else None)
        involved += inspector.reached
    return finding, [e and (e.handle, e.name, str(e), e.href) for e in involved]


def get_approval(context: StepContext, summary: str, verb: str, finding: GuardFinding) -> None:
    question = Question(
        text=f"Allow {summary}? It needs approval: {finding.message}.", kind="approval"
    )
    try:
        approved = ask(context, question) == YES
    except NeedsHuman:
        record_decision(context.run, context.step, verb, GuardDecision.REFUSED, finding)
        raise
    decision = GuardDecision.APPROVED if approved else GuardDecision.REFUSED
    record_decision(context.run, context.step, verb, decision, finding)
    if not approved:
        raise Declined(f"{summary} was not approved")


def _inspector(context: StepContext, action: Action, deadline: Deadline) -> RiskInspector:
    verb = context.run.vocabulary.verbs[action.verb]
    return RiskInspector(context.driver, verb, action, deadline)


def _access_finding(verb: Verb, who: Chooser) -> GuardFinding | None:
    if verb.access is Access.AUTHOR and not who.is_trusted:
        return GuardFinding("verb", f"a {who} may never {verb.name}")
    return None


def _origin_finding(context: StepContext, inspector: RiskInspector) -> GuardFinding | None:
    """Where the app's own address or the author's steps have led counts as the app's too."""
    app = context.app_instance
    here = inspector.url() if app.url else None
    if app.led_by_author:
        app.led_to = here
    homes = app.url, app.led_to
    is_away = here and here not in homes and not origins.belongs(here, homes)
    if is_away and not inspector.verb.switches_page:
        return GuardFinding(
            "origin", f"the page has left the app's origin for {origins.origin(here)}"
        )
    for url in inspector.destinations():
        if not origins.belongs(url, homes):
            return GuardFinding(
                "origin", f"it would leave the app's origin for {origins.origin(url)}"
            )
    return None
