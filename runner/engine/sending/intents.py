"""How an action is told to the trace and to people, before it is sent."""

from dataclasses import replace

from runner.engine.run import Frame
from runner.engine.sending.guarding import chooser
from runner.engine.sending.requests import Aim, Request
from runner.evidence.events import Intent
from runner.guard.origins import origin
from runner.guard.secrets import HIDDEN


def summary_of(request: Request, aim: Aim) -> str:
    if request.secret and aim.action.chords:
        return replace(aim, action=replace(aim.action, chords=())).summary
    return aim.summary


def intent_of(frame: Frame, request: Request, aim: Aim) -> Intent:
    app = None if request.sender else frame.live_app
    target = aim.candidate and aim.candidate.target
    url = aim.action.text if request.verb == "open" else app.url if app else None
    into_password = aim.action.element and aim.action.element.password
    return Intent(
        action=next(frame.run.action_numbers),
        step=frame.step,
        address=frame.address + request.part,
        verb=aim.action.verb,
        summary=summary_of(request, aim),
        app=app.name if app else None,
        target=target.to_data() if target else None,
        value=HIDDEN if aim.value and (request.secret or into_password) else aim.value,
        commit=request.commit,
        repeatable=request.repeatable,
        key=frame.claims[-1].key if frame.claims else None,
        chosen_by=chooser(frame, request, aim),
        # Redacted first, since cutting a URL could leave a piece of a secret that is not known.
        origin=origin(url and frame.run.secrets.redact(url)),
    )
