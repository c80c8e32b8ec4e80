"""Key names such as `Ctrl+S`, spelled the same for every driver."""

from dataclasses import dataclass
from difflib import get_close_matches

MODIFIERS = ("Control", "Alt", "Shift", "Meta")
# The DOM's names.
NAMED_KEYS = (
    *MODIFIERS,
    *("Enter", "Tab", "Escape", "Space", "Backspace", "Delete", "Insert", "ContextMenu"),
    *("Home", "End", "PageUp", "PageDown", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"),
    *(f"F{number}" for number in range(1, 13)),
)
_SPELLINGS = {name.lower(): name for name in NAMED_KEYS} | {
    "ctrl": "Control",
    "cmd": "Meta",
    "super": "Meta",
    "return": "Enter",
    "esc": "Escape",
    "del": "Delete",
    "menu": "ContextMenu",
    "up": "ArrowUp",
    "down": "ArrowDown",
    "left": "ArrowLeft",
    "right": "ArrowRight",
    "plus": "+",
}


@dataclass(frozen=True, slots=True)
class Chord:
    """`key` is one of `NAMED_KEYS` or one character; with modifiers, a letter is lower case."""

    key: str
    modifiers: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "+".join((*self.modifiers, self.key))


def parse_chord(text: str) -> Chord:
    """Raises ValueError, with the likely word, for a name that is no key."""
    if text == "+" or text.endswith("++"):
        text = text[:-1] + "plus"
    *held, last = (part.strip() for part in text.split("+"))
    modifiers = tuple(parse_modifier(name) for name in held)
    if len(last) == 1:
        return Chord(last.lower() if modifiers else last, modifiers)
    return Chord(_named(last), modifiers)


def parse_modifier(name: str) -> str:
    key = _named(name)
    if key not in MODIFIERS:
        raise ValueError(f'"{name}" cannot be held down; use Ctrl, Alt, Shift or Meta')
    return key


def _named(name: str) -> str:
    spelling = name.lower().replace(" ", "").replace("_", "")
    if spelling in _SPELLINGS:
        return _SPELLINGS[spelling]
    close = get_close_matches(spelling, _SPELLINGS, 1)
    advice = f'did you mean "{_SPELLINGS[close[0]]}"?' if close else "to enter text, use act: type"
    raise ValueError(f'there is no key named "{name}"; {advice}')
