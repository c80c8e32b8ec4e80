"""`act`: turns a written action into requests to the door."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urljoin

from runner.base.errors import Failed
from runner.data.values import parse_boolean, parse_number
from runner.engine.actions import send
from runner.engine.actions.effects import FileWriter, ProgramRunner
from runner.engine.actions.requests import ActionRequest, TargetCandidate
from runner.engine.app_instances import absolute_url
from runner.engine.context import StepContext
from runner.engine.dispatch import SkipStep, perform
from runner.engine.queries.element_search import NotFound
from runner.language.plan import Act, Value
from runner.language.templates import to_text
from runner.language.verbs import VERBS
from runner.ui.actions import Action, DialogAnswer
from runner.ui.elements import Element
from runner.ui.keys import parse_chord, parse_modifier
from runner.ui.roles import TOGGLES
from runner.ui.targets import Target


@perform.register
def _act(step: Act, context: StepContext) -> None:
    if step.fuzzy:
        from runner.llm import fuzzy_step

        fuzzy_step.act(step, context, request_for(step, context))
        return
    requests = _field_requests(step, context) if step.fields else [request_for(step, context)]
    for index, request in enumerate(requests):
        try:
            send.send(context, request)
        except NotFound as miss:
            if step.optional and miss.absent and index == 0:
                raise SkipStep from miss
            raise


def request_for(step: Act, context: StepContext) -> ActionRequest:
    scope = context.scope
    request = _request(step, context, lambda _: _action(step, context), step.value)
    # A value that cannot be rendered fails now, and not after a wait for the target.
    request.shape(None)
    if step.verb == "write":
        writer = FileWriter(
            context.path(step.options["file"]),
            scope.render(step.value),
            scope.flag(step.options.get("append")),
            scope.text(step.options["sheet"]) if "sheet" in step.options else None,
        )
        return replace(request, sender=writer)
    if step.verb == "run":
        return replace(
            request, sender=ProgramRunner(context.run.hosts.supervisor, context.plan.path.parent)
        )
    if step.target:
        target = scope.target(step.target, labelled=VERBS[step.verb].labelled)
        request = replace(request, candidates=(TargetCandidate(target),))
    return replace(request, to=TargetCandidate(scope.target(step.to))) if step.to else request


def _request(
    step: Act, context: StepContext, shape: Callable[[Element | None], Action], value: Value
) -> ActionRequest:
    return ActionRequest(
        verb=step.verb,
        shape=shape,
        expect=step.expect,
        fails_if=step.fails_if,
        commit=step.commit,
        repeatable=step.repeatable,
        secret=context.scope.is_secret(value),
        forgive_misread=step.expect is not None,
        store=step.store,
    )


def _field_requests(step: Act, context: StepContext) -> list[ActionRequest]:
    """One action for each field. The last carries the step's `expect`, and is its commit."""
    within = context.scope.target(step.target) if step.target else None
    requests = []
    for number, (label, value) in enumerate(step.fields, 1):
        context.scope.texts(value)
        target = replace(Target.from_data(context.scope.text(label), labelled=True), within=within)
        request = replace(
            _request(step, context, partial(_field_action, step, context, value), value),
            candidates=(TargetCandidate(target),),
            part=f".{number}",
        )
        if number < len(step.fields):
            request = replace(request, expect=None, fails_if=None, commit=False, repeatable=True)
        requests.append(request)
    return requests


def _field_action(step: Act, context: StepContext, value: Value, element: Element | None) -> Action:
    """Set a field as its kind of control needs."""
    assert element
    dialog = _dialog(step, context)
    if element.role in TOGGLES:
        try:
            wanted = parse_boolean(context.scope.text(value))
        except Failed as error:
            raise Failed(f"{element} takes true or false") from error
        return Action(verb="check" if wanted else "uncheck", dialog=dialog)
    if element.role in ("combobox", "listbox", "radiogroup") and not element.editable:
        return Action(verb="select", items=_items(context, value), dialog=dialog)
    return Action(verb="fill", text=context.scope.text(value), dialog=dialog)


def _action(step: Act, context: StepContext) -> Action:
    scope, options = context.scope, step.options
    keys: dict[str, Any] = {"dialog": _dialog(step, context)}
    if "download" in options:
        keys["download"] = context.path(options["download"])
    try:
        match step.verb:
            case "open":
                context.app_instance.driver()
                url = urljoin(context.app_instance.url or "", scope.text(step.value or ""))
                keys["text"] = absolute_url(url, context.plan.path.parent)
            case "fill" | "type" | "invoke":
                keys["text"] = scope.text(step.value or "")
            case "write":
                keys["text"] = scope.text(options["file"])
            case "press":
                keys["chords"] = tuple(map(parse_chord, _items(context, step.value)))
            case "select" | "menu" | "run":
                keys["items"] = _items(context, step.value)
            case "upload":
                keys["items"] = tuple(
                    _existing(context, item) for item in _items(context, step.value)
                )
            case "click":
                keys["button"] = _one_of(context, options, "button", ("left", "right", "middle"))
                keys["clicks"] = scope.whole_number(options.get("clicks", "1"), "clicks")
                if "modifiers" in options:
                    held = _items(context, options["modifiers"])
                    keys["modifiers"] = tuple(map(parse_modifier, held))
            case "scroll" if "direction" in options:
                ways = ("down", "up", "left", "right")
                keys["direction"] = _one_of(context, options, "direction", ways)
                keys["amount"] = float(parse_number(scope.text(options.get("amount", "1")), "."))
    except ValueError as error:
        raise Failed(str(error)) from error
    return Action(verb=step.verb, **keys)


def _items(context: StepContext, value: Value) -> tuple[str, ...]:
    rendered = context.scope.render(value)
    items = tuple(map(to_text, rendered if isinstance(rendered, list | tuple) else [rendered]))
    if not items:
        raise Failed("the list in value is empty")
    return items


def _one_of(
    context: StepContext, options: Mapping[str, Value], key: str, allowed: tuple[str, ...]
) -> str:
    word = context.scope.text(options.get(key, allowed[0]))
    if word not in allowed:
        raise Failed(f'{key} is "{word}", and must be one of: {", ".join(allowed)}')
    return word


def _existing(context: StepContext, name: str) -> str:
    path = context.path(name)
    if not path.is_file():
        raise Failed(f"there is no file {name} to upload", "a path starts at the recipe's folder")
    return str(path)


def _dialog(step: Act, context: StepContext) -> DialogAnswer | None:
    written = step.options.get("dialog")
    if isinstance(written, Mapping):
        return DialogAnswer(True, context.scope.text(written["answer"]))
    if written is None:
        return None
    return DialogAnswer(_one_of(context, step.options, "dialog", ("accept", "dismiss")) == "accept")
