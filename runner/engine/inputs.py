"""Gives each of a recipe's inputs its value and its type."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from runner.base import settings
from runner.base.errors import Failed, Invalid
from runner.base.secrets import Secrets, marker_for
from runner.data.conversion import convert
from runner.language.plan import Input, Plan


def bind_inputs(
    plan: Plan,
    given: Mapping[str, object],
    secrets: Secrets,
    *,
    given_in: Path | None = None,
    given_secret: Collection[str] = (),
) -> dict[str, Any]:
    """Raises Invalid with every problem. A given path starts at `given_in`, else where we are."""
    problems = [_unknown(plan, name) for name in given if name not in plan.inputs]
    values: dict[str, Any] = {}
    for name, declared in plan.inputs.items():
        folder = Path.cwd()
        if name in given:
            raw, folder = given[name], given_in or folder
        elif declared.env and settings.variable(declared.env):
            # CI systems set a missing secret to nothing, so an empty variable counts as unset.
            raw = settings.variable(declared.env)
        elif declared.default is not None:
            raw, folder = declared.default, plan.path.parent
        else:
            problems.append(_missing(name, declared))
            continue
        # A recipe does not get to show the model's key by leaving out `secret`.
        if declared.secret or (declared.env and _is_withheld(declared.env)):
            secrets.add(raw, marker_for(name))
        try:
            values[name] = convert(raw, declared.type, folder=folder, options=declared.options)
        except Failed as error:
            hidden = declared.secret or name in given_secret
            cause = f"it is not a valid {declared.type}" if hidden else error.message
            hints = () if hidden else error.hints
            problems.append(Invalid(f"input {name}: {cause}", *hints, at=declared.at))
        if declared.secret:
            secrets.add(values.get(name))
    # A default that is not in use is still a secret, and the trace keeps the recipe's text.
    for used in plan.with_used():
        secrets.add([declared.default for declared in used.inputs.values() if declared.secret])
    if problems:
        first, *others = problems
        for other in others:
            first.hints += [f"also: {other.message}", *other.hints]
        raise first
    return values


def _is_withheld(variable: str) -> bool:
    return variable in settings.withheld_variables()


def _unknown(plan: Plan, name: str) -> Invalid:
    close = get_close_matches(name, plan.inputs, 1)
    known = f"its inputs are: {', '.join(plan.inputs)}" if plan.inputs else "it takes no inputs"
    advice = f'did you mean "{close[0]}"?' if close else known
    return Invalid(f'{plan.path.name} has no input "{name}"', advice)


def _missing(name: str, declared: Input) -> Invalid:
    advice = f"give it with -i {name}=VALUE"
    if declared.env:
        advice += f", or set {declared.env}"
    return Invalid(f"input {name} has no value", advice, at=declared.at)
