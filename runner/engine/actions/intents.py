"""How an action is described to the trace and to people, before it is sent."""

from dataclasses import replace

from runner.base.secrets import HIDDEN
from runner.engine.actions.guard_checks import chooser
from runner.engine.actions.requests import ActionRequest, ResolvedAction
from runner.engine.context import StepContext
from runner.evidence.events import Intent
from runner.guard.origins import origin
from runner.language.verbs import Verb
from runner.ui.actions import Action


def summary_of(request: ActionRequest, resolved: ResolvedAction) -> str:
    """Such as `press Enter on textbox "Memo"`."""
    action = resolved.action
    if request.secret:
        action = replace(action, chords=())
    detail = request.verb.summarize(action) if request.verb.summarize else ""
    words = [action.verb, detail] if detail else [action.verb]
    if action.element:
        words.append(f"on {action.element}" if detail else str(action.element))
    if action.to:
        words.append(f"to {action.to}")
    return " ".join(words)


def intent_of(context: StepContext, request: ActionRequest, resolved: ResolvedAction) -> Intent:
    action = resolved.action
    app = context.app_instance if request.verb.requires else None
    target = resolved.candidate and resolved.candidate.target
    url = app.url if app else None
    if request.verb.navigates:
        url = action.text
    value = _value_of(context.run.vocabulary.verbs[action.verb], action)
    into_password = action.element and action.element.password
    return Intent(
        action=context.run.at_most_once.next_action_number(),
        step=context.step,
        address=context.address + request.part,
        verb=action.verb,
        summary=summary_of(request, resolved),
        app=app.name if app else None,
        target=target.to_data() if target else None,
        value=HIDDEN if value and (request.secret or into_password) else value,
        commit=request.commit,
        repeatable=request.repeatable,
        key=context.claims[-1].key.name if context.claims else None,
        chosen_by=chooser(context, request, resolved),
        # Redacted first, since cutting a URL could leave a piece of a secret that is not known.
        origin=origin(url and context.run.secrets.redact(url)),
    )


def _value_of(verb: Verb, action: Action) -> str | list[str] | None:
    if verb.enters_text:
        return action.text
    return [*action.items, *map(str, action.chords)] or action.text or action.direction
