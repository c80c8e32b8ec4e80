"""How an action is told to the trace and to people, before it is sent."""

from dataclasses import replace

from runner.base.secrets import HIDDEN
from runner.engine.actions.guard_checks import chooser
from runner.engine.actions.requests import ActionRequest, ResolvedAction
from runner.engine.context import StepContext
from runner.evidence.events import Intent
from runner.guard.origins import origin


def summary_of(request: ActionRequest, aim: ResolvedAction) -> str:
    if request.secret and aim.action.chords:
        return replace(aim, action=replace(aim.action, chords=())).summary
    return aim.summary


def intent_of(context: StepContext, request: ActionRequest, aim: ResolvedAction) -> Intent:
    app = None if request.sender else context.app_instance
    target = aim.candidate and aim.candidate.target
    url = aim.action.text if request.verb == "open" else app.url if app else None
    into_password = aim.action.element and aim.action.element.password
    return Intent(
        action=next(context.run.action_numbers),
        step=context.step,
        address=context.address + request.part,
        verb=aim.action.verb,
        summary=summary_of(request, aim),
        app=app.name if app else None,
        target=target.to_data() if target else None,
        value=HIDDEN if aim.value and (request.secret or into_password) else aim.value,
        commit=request.commit,
        repeatable=request.repeatable,
        key=context.claims[-1].key if context.claims else None,
        chosen_by=chooser(context, request, aim),
        # Redacted first, since cutting a URL could leave a piece of a secret that is not known.
        origin=origin(url and context.run.secrets.redact(url)),
    )
