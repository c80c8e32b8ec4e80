"""What keys would do, as far as can be told without pressing them."""

from collections.abc import Sequence

from runner.guard.approval_rules import word_risk
from runner.guard.policy import GuardFinding
from runner.ui.actions import Action
from runner.ui.elements import Element
from runner.ui.keys import Chord

_MOVING = frozenset(
    {"Tab", "Escape", "Home", "End", "PageUp", "PageDown"}
    | {"ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"}
)
_ERASING = frozenset({"Backspace", "Delete"})
_TYPED = {"\n": "Enter", "\r": "Enter", "\t": "Tab"}


def keys_of(action: Action) -> Sequence[Chord]:
    """The keys that a keyboard action presses: its chords, and those that type its text."""
    return [*action.chords, *(Chord(_TYPED.get(character, character)) for character in action.text)]


def only_move(keys: Sequence[Chord]) -> bool:
    return all(key.key in _MOVING and set(key.modifiers) <= {"Shift"} for key in keys)


def submit(keys: Sequence[Chord]) -> bool:
    return any(key.key == "Enter" for key in keys)


def risk_of(keys: Sequence[Chord], element: Element) -> GuardFinding | None:
    """`element` has the keyboard at first. It stands for what the keys do only while it has."""
    for position, key in enumerate(keys):
        if element.editable and _edits(key):
            continue
        if finding := word_risk(key.key):
            return finding
        if only_move(keys[position:]):
            return None
        if key.key not in _MOVING | {"Enter", "Space"} or set(key.modifiers) - {"Shift"}:
            return GuardFinding("unnamed", "what a shortcut does cannot be named")
        if not only_move(keys[position + 1 :]):
            return GuardFinding("unnamed", "its keys move on to an element that cannot be named")
    return None


def _edits(key: Chord) -> bool:
    held = set(key.modifiers) - {"Shift"}
    stays = key.key in _ERASING | {"Home", "End", "ArrowLeft", "ArrowRight"}
    if not held:
        return stays or key.key == "Space" or len(key.key) == 1
    return held == {"Control"} and (stays or key.key in ("a", "z", "y"))
