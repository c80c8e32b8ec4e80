"""What an action may do to the fields that earlier actions have set."""

from enum import Enum, auto

from runner.ui.actions import Action
from runner.ui.keys import Chord
from runner.ui.roles import FIELDS, TOGGLES


class Effect(Enum):
    NONE = auto()
    # It gives its target a value.
    SETS = auto()
    # It changes a field to a value that the recipe does not spell out, as Backspace does.
    EDITS = auto()
    # It moves the focus on, which may complete a suggestion.
    TABS = auto()
    # It may submit the fields. It may also reset them, or lead to another form.
    SUBMITS = auto()
    # It abandons the page.
    LEAVES = auto()


_BY_VERB = {
    **dict.fromkeys(("fill", "select", "check", "uncheck"), Effect.SETS),
    **dict.fromkeys(("drag", "paste", "evaluate"), Effect.EDITS),
    **dict.fromkeys(("menu", "close"), Effect.SUBMITS),
    "open": Effect.LEAVES,
}
_EDITING_SHORTCUTS = ("a", "c", "v", "x", "y", "z", "Backspace", "Delete", "Home", "End")


def effect_of(action: Action) -> Effect:
    if action.verb in ("click", "invoke"):
        is_input = action.element and action.element.role in FIELDS | TOGGLES | {"option"}
        return Effect.EDITS if is_input else Effect.SUBMITS
    if action.verb == "type":
        return _of_typing(action)
    if action.verb == "press":
        effects = set(map(_of_chord, action.chords))
        strongest_first = (Effect.SUBMITS, Effect.EDITS, Effect.TABS)
        return next((effect for effect in strongest_first if effect in effects), Effect.NONE)
    return _BY_VERB.get(action.verb, Effect.NONE)


def _of_typing(action: Action) -> Effect:
    keys = [key for place, key in enumerate(action.text) if place not in action.inserted]
    if "\n" in keys:
        return Effect.SUBMITS
    field = action.element
    is_whole_value = field and field.editable and not field.value and "\t" not in keys
    return Effect.SETS if is_whole_value else Effect.EDITS


def _of_chord(chord: Chord) -> Effect:
    key = chord.key
    if key in ("Enter", "Space") or (key.startswith("F") and key[1:].isdigit()):
        return Effect.SUBMITS
    if key == "Tab":
        return Effect.TABS
    if key == "Escape":
        # It closes a calendar or a list, and a value that is lost by that is lost by mistake.
        return Effect.NONE
    is_shortcut = bool(set(chord.modifiers) - {"Shift"})
    is_editing = key.startswith("Arrow") or (
        key in _EDITING_SHORTCUTS and "Alt" not in chord.modifiers
    )
    return Effect.SUBMITS if is_shortcut and not is_editing else Effect.EDITS
