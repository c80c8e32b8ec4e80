"""What is asked of the door, and the search for the element that it is aimed at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from runner.base.clock import Deadline
from runner.drivers.driver import Driver, NotReady
from runner.engine.actions.effects import ActionExecutor
from runner.engine.queries.element_search import NotFound, find_unique
from runner.language.plan import Condition
from runner.ui.actions import Action
from runner.ui.elements import Element
from runner.ui.targets import Target, quote


@dataclass(frozen=True, slots=True)
class TargetCandidate:
    """A way to the element: a target to look for, or an element that someone pointed at."""

    target: Target | None = None
    # recipe, lock, model or client.
    chosen_by: str = "recipe"
    element: Element | None = None
    at: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ActionRequest:
    verb: str
    # Makes the action for the element that was found. It is called anew just before sending.
    shape: Callable[[Element | None], Action]
    # In order of preference. Empty for an action with no target.
    candidates: tuple[TargetCandidate, ...] = ()
    to: TargetCandidate | None = None
    # Stands in for the app's driver.
    sender: ActionExecutor | None = None
    expect: Condition | None = None
    fails_if: Condition | None = None
    commit: bool = False
    repeatable: bool = False
    # Who chose the verb and the value.
    chosen_by: str = "recipe"
    # The value is computed from a secret, so no part of it is shown.
    secret: bool = False
    # A fill that reads back differently is no failure, since an `expect` will judge the step.
    forgive_misread: bool = False
    # The variable that gets the action's result, before `expect` is judged.
    store: str | None = None
    # Tells apart the actions of one step: `.2` for a second field, `#2` for a goal's second action.
    part: str = ""


@dataclass(frozen=True, slots=True)
class ResolvedAction:
    action: Action
    candidate: TargetCandidate | None

    @property
    def summary(self) -> str:
        action = self.action
        words = [action.verb]
        if action.verb in ("press", "menu", "run", "write") and (value := self.value) is not None:
            words.append(value if isinstance(value, str) else _listed(action.verb, value))
        if action.element:
            words.append(("on " if len(words) > 1 else "") + str(action.element))
        if action.to:
            words.append(f"to {action.to}")
        return " ".join(words)

    @property
    def value(self) -> str | list[str] | None:
        action = self.action
        if action.verb in ("fill", "type"):
            return action.text
        return [*action.items, *map(str, action.chords)] or action.text or action.direction


def resolve(request: ActionRequest, driver: Driver | None, deadline: Deadline) -> ResolvedAction:
    """One look. Raises NotReady unless the element is there; it need not be ready yet."""
    if driver is None or not request.candidates:
        return ResolvedAction(request.shape(None), None)
    candidate, element = first_found(
        driver, request.candidates, deadline, hidden=request.verb == "upload"
    )
    action = replace(request.shape(element), element=element, at=_point(candidate))
    if request.to:
        _, destination = first_found(driver, [request.to], deadline)
        action = replace(action, to=destination, to_at=_point(request.to))
    return ResolvedAction(action, candidate)


def first_found(
    driver: Driver,
    candidates: Sequence[TargetCandidate],
    deadline: Deadline,
    *,
    hidden: bool = False,
) -> tuple[TargetCandidate, Element]:
    misses: list[NotReady] = []
    for candidate in candidates:
        if candidate.element:
            return candidate, candidate.element
        assert candidate.target
        try:
            return candidate, find_unique(driver, candidate.target, deadline, hidden=hidden)
        except NotFound as miss:
            misses.append(miss)
    raise misses[0]


def _point(candidate: TargetCandidate) -> tuple[float, float] | None:
    return candidate.at or (candidate.target.at if candidate.target else None)


def _listed(verb: str, items: list[str]) -> str:
    if verb == "run":
        return quote(items[0])
    return (" > " if verb == "menu" else ", ").join(items)
