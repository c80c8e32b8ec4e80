"""The actions of a goal on their way to the door, and the record of those that went through."""

from collections.abc import Callable
from dataclasses import dataclass

from runner.base.errors import Failed
from runner.base.secrets import TYPED
from runner.engine.actions import send
from runner.engine.actions.requests import ActionRequest, TargetCandidate
from runner.engine.context import StepContext
from runner.evidence.events import Intent
from runner.llm.element_context import is_item, title_of
from runner.ui.actions import Action
from runner.ui.elements import Element, Snapshot
from runner.ui.keys import parse_chord
from runner.ui.roles import FIELDS
from runner.ui.targets import Target

REPEATABLE = frozenset({"fill", "select", "check", "uncheck", "hover", "scroll"})
TAKE_A_VALUE = frozenset({"fill", "type", "press", "select"})
_DIRECTIONS = ("up", "down", "left", "right")
# Two points nearer than this share of their element are the same spot.
_SAME_SPOT = 0.02


class DuplicateAction(Failed):
    def __init__(self) -> None:
        super().__init__("this goal has sent that action to that element before")


@dataclass(frozen=True, slots=True)
class GoalAction:
    verb: str
    # None for keys that go to the focus.
    aim: TargetCandidate | None
    value: str | None
    chosen_by: str
    secret: bool = False

    @property
    def target(self) -> Target | None:
        return self.aim.target if self.aim else None

    @property
    def point(self) -> tuple[float, float] | None:
        return (self.aim.at if self.aim else None) or (self.target.at if self.target else None)

    def action(self) -> Action:
        text = self.value or ""
        match self.verb:
            case "double_click":
                return Action(verb="click", clicks=2)
            case "fill" | "type":
                return Action(verb=self.verb, text=text)
            case "select":
                return Action(verb="select", items=(text,))
            case "scroll":
                return Action(verb="scroll", direction=text if text in _DIRECTIONS else None)
            case "press":
                try:
                    return Action(verb="press", chords=(parse_chord(text),))
                except ValueError as error:
                    raise Failed(str(error)) from error
        return Action(verb=self.verb)


@dataclass(frozen=True, slots=True)
class _ActionFingerprint:
    action: Action
    handle: str | None
    likeness: object
    point: tuple[float, float] | None

    def repeats(self, other: "_ActionFingerprint") -> bool:
        if self.action != other.action:
            return False
        if self.point and other.point:
            (x, y), (other_x, other_y) = self.point, other.point
            if max(abs(x - other_x), abs(y - other_y)) > _SAME_SPOT:
                return False
        is_same = self.handle is not None and self.handle == other.handle
        return is_same or self.likeness == other.likeness


class GoalActionSender:
    def __init__(self, context: StepContext) -> None:
        self._context = context
        self._count = 0
        self._marks: list[_ActionFingerprint] = []
        # Those of the actions that are not repeatable.
        self.intents: list[Intent] = []

    def send(
        self, move: GoalAction, screen: Snapshot, check: Callable[[], object] = lambda: None
    ) -> None:
        """`check` runs just before sending, and may raise NotReady."""
        action, repeatable = move.action(), move.verb in REPEATABLE
        # A double click holds a click, so either one after the other would be a second.
        kind = Action(verb="click") if action.verb == "click" else action

        def mark(element: Element | None) -> _ActionFingerprint:
            element = element or _focused(screen)
            handle = element.handle if element else None
            return _ActionFingerprint(kind, handle, _likeness(screen, element), move.point)

        def shape(element: Element | None) -> Action:
            check()
            if any(map(mark(element).repeats, self._marks)):
                raise DuplicateAction
            return action

        request = ActionRequest(
            verb=action.verb,
            shape=shape,
            candidates=(move.aim,) if move.aim else (),
            repeatable=repeatable,
            chosen_by=move.chosen_by,
            secret=move.secret,
            forgive_misread=True,
            part=f"#{self._count + 1}",
        )
        sent = send.send(self._context, request)
        self._count += 1
        if not repeatable:
            self.intents.append(sent.intent)
            self._marks.append(mark(sent.aim.action.element))


def has_marker(value: str) -> bool:
    """Whether a secret has been taken out of it."""
    return "«secret" in value or TYPED in value


def _focused(screen: Snapshot) -> Element | None:
    focused = [node.element for node, _ in screen.walk() if node.element.focused]
    return focused[-1] if focused else None


def _likeness(screen: Snapshot, element: Element | None) -> object:
    """A page that was loaded again has new elements, and its Submit is still the same one.

    The Next of a wizard's second page, with other headings or fields, is not.
    """
    page, place = [], None
    for node, above in screen.walk():
        each = node.element
        if each.role == "heading" or each.role in FIELDS:
            page.append((each.role, each.name or each.label))
        if element and each.handle == element.handle:
            place = [
                outer.element.text if is_item(outer) else outer.element.role for outer in above
            ]
    return element and (element.role, element.id, title_of(element)), place, page
