"""`act`: turns a written action into requests to the door."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urljoin

from runner.data.values import parse_boolean, parse_number
from runner.drivers.actions import Action, DialogAnswer
from runner.drivers.elements import Element
from runner.drivers.keys import parse_chord, parse_modifier
from runner.drivers.roles import TOGGLES
from runner.drivers.targets import Target
from runner.engine.apps import absolute_url
from runner.engine.looking.finding import NotFound
from runner.engine.run import Frame
from runner.engine.sending import door
from runner.engine.sending.effects import Launcher, Writer
from runner.engine.sending.requests import Candidate, Request
from runner.engine.steps.dispatch import Skip, perform
from runner.errors import Failed
from runner.language.plan import Act, Value
from runner.language.templates import to_text
from runner.language.verbs import VERBS


@perform.register
def _act(step: Act, frame: Frame) -> None:
    if step.fuzzy:
        from runner.engine.marked import fuzzy

        fuzzy.act(step, frame, request_for(step, frame))
        return
    requests = _field_requests(step, frame) if step.fields else [request_for(step, frame)]
    for index, request in enumerate(requests):
        try:
            door.send(frame, request)
        except NotFound as miss:
            if step.optional and miss.absent and index == 0:
                raise Skip from None
            raise


def request_for(step: Act, frame: Frame) -> Request:
    scope = frame.scope
    request = _request(step, frame, lambda _: _action(step, frame), step.value)
    # A value that cannot be rendered fails now, and not after a wait for the target.
    request.shape(None)
    if step.verb == "write":
        writer = Writer(
            frame.path(step.options["file"]),
            scope.render(step.value),
            scope.flag(step.options.get("append")),
            scope.text(step.options["sheet"]) if "sheet" in step.options else None,
        )
        return replace(request, sender=writer)
    if step.verb == "run":
        return replace(request, sender=Launcher(frame.run.hosts.supervisor, frame.plan.path.parent))
    if step.target:
        target = scope.target(step.target, labelled=VERBS[step.verb].labelled)
        request = replace(request, candidates=(Candidate(target),))
    return replace(request, to=Candidate(scope.target(step.to))) if step.to else request


def _request(
    step: Act, frame: Frame, shape: Callable[[Element | None], Action], value: Value
) -> Request:
    return Request(
        verb=step.verb,
        shape=shape,
        expect=step.expect,
        fails_if=step.fails_if,
        commit=step.commit,
        repeatable=step.repeatable,
        secret=frame.scope.is_secret(value),
        forgive_misread=step.expect is not None,
        store=step.store,
    )


def _field_requests(step: Act, frame: Frame) -> list[Request]:
    """One action for each field. The last carries the step's `expect`, and is its commit."""
    within = frame.scope.target(step.target) if step.target else None
    requests = []
    for number, (label, value) in enumerate(step.fields, 1):
        frame.scope.texts(value)
        target = replace(Target.from_data(frame.scope.text(label), labelled=True), within=within)
        request = replace(
            _request(step, frame, partial(_field_action, step, frame, value), value),
            candidates=(Candidate(target),),
            part=f".{number}",
        )
        if number < len(step.fields):
            request = replace(request, expect=None, fails_if=None, commit=False, repeatable=True)
        requests.append(request)
    return requests


def _field_action(step: Act, frame: Frame, value: Value, element: Element | None) -> Action:
    """Set a field as its kind of control needs."""
    assert element
    dialog = _dialog(step, frame)
    if element.role in TOGGLES:
        try:
            wanted = parse_boolean(frame.scope.text(value))
        except Failed:
            raise Failed(f"{element} takes true or false") from None
        return Action(verb="check" if wanted else "uncheck", dialog=dialog)
    if element.role in ("combobox", "listbox", "radiogroup") and not element.editable:
        return Action(verb="select", items=_items(frame, value), dialog=dialog)
    return Action(verb="fill", text=frame.scope.text(value), dialog=dialog)


def _action(step: Act, frame: Frame) -> Action:
    scope, options = frame.scope, step.options
    keys: dict[str, Any] = {"dialog": _dialog(step, frame)}
    if "download" in options:
        keys["download"] = frame.path(options["download"])
    try:
        match step.verb:
            case "open":
                frame.live_app.driver()
                url = urljoin(frame.live_app.url or "", scope.text(step.value or ""))
                keys["text"] = absolute_url(url, frame.plan.path.parent)
            case "fill" | "type" | "invoke":
                keys["text"] = scope.text(step.value or "")
            case "write":
                keys["text"] = scope.text(options["file"])
            case "press":
                keys["chords"] = tuple(map(parse_chord, _items(frame, step.value)))
            case "select" | "menu" | "run":
                keys["items"] = _items(frame, step.value)
            case "upload":
                keys["items"] = tuple(_existing(frame, item) for item in _items(frame, step.value))
            case "click":
                keys["button"] = _one_of(frame, options, "button", ("left", "right", "middle"))
                keys["clicks"] = scope.whole_number(options.get("clicks", "1"), "clicks")
                if "modifiers" in options:
                    held = _items(frame, options["modifiers"])
                    keys["modifiers"] = tuple(map(parse_modifier, held))
            case "scroll" if "direction" in options:
                ways = ("down", "up", "left", "right")
                keys["direction"] = _one_of(frame, options, "direction", ways)
                keys["amount"] = float(parse_number(scope.text(options.get("amount", "1")), "."))
    except ValueError as error:
        raise Failed(str(error)) from None
    return Action(verb=step.verb, **keys)


def _items(frame: Frame, value: Value) -> tuple[str, ...]:
    rendered = frame.scope.render(value)
    items = tuple(map(to_text, rendered if isinstance(rendered, list | tuple) else [rendered]))
    if not items:
        raise Failed("the list in value is empty")
    return items


def _one_of(frame: Frame, options: Mapping[str, Value], key: str, allowed: tuple[str, ...]) -> str:
    word = frame.scope.text(options.get(key, allowed[0]))
    if word not in allowed:
        raise Failed(f'{key} is "{word}", and must be one of: {", ".join(allowed)}')
    return word


def _existing(frame: Frame, name: str) -> str:
    path = frame.path(name)
    if not path.is_file():
        raise Failed(f"there is no file {name} to upload", "a path starts at the recipe's folder")
    return str(path)


def _dialog(step: Act, frame: Frame) -> DialogAnswer | None:
    written = step.options.get("dialog")
    if isinstance(written, Mapping):
        return DialogAnswer(True, frame.scope.text(written["answer"]))
    if written is None:
        return None
    return DialogAnswer(_one_of(frame, step.options, "dialog", ("accept", "dismiss")) == "accept")
