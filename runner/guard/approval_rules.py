"""Why an element that a model or a client chose needs a person's approval."""

import re
from collections.abc import Sequence

from runner.guard.irreversible_words import irreversible_word
from runner.guard.policy import GuardFinding
from runner.ui.elements import Element, Snapshot, SnapshotNode
from runner.ui.roles import CONTROLS, FIELDS

UNNAMED = GuardFinding("unnamed", "its target has no name")
_ACCOUNTS = GuardFinding("accounts", "its target is one of several accounts on offer")
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_CHOOSER = re.compile(
    r"\b(choose|pick|select|switch|which)( \w+){0,2} (account|profile|user|identity)\b",
    re.IGNORECASE,
)


def element_risk(element: Element | None) -> GuardFinding | None:
    if element is None:
        return UNNAMED
    return danger_in(element) or (None if _caption(element).strip() else UNNAMED)


def danger_in(element: Element) -> GuardFinding | None:
    if element.password:
        return GuardFinding("password", "its target is a password field")
    if element.terminal:
        return GuardFinding("terminal", "its target is a terminal")
    return word_risk(_caption(element))


def word_risk(text: str) -> GuardFinding | None:
    word = irreversible_word(text)
    return GuardFinding("irreversible", f'"{word}" may be irreversible') if word else None


def account_risk(element: Element, options: Sequence[str], screen: Snapshot) -> GuardFinding | None:
    """It shows an address where its like shows another, or the screen asks for an account."""
    if any(_ADDRESS.search(option) for option in options):
        return _ACCOUNTS
    if element.editable or element.role == "window":
        return None
    everything = [node.element for node, _ in screen.walk()]
    alike = [e for e in everything if e.role == element.role and e.handle != element.handle]
    if own := _addresses(element):
        others = set().union(*map(_addresses, alike)) - own
        if others or len(own) > 1 or screen.cut:
            return _ACCOUNTS
    above = _ancestors(element, screen)
    prompts = [element, *(node.element for node in above)]
    prompts += [each for each in everything if each.role == "heading"]
    # A desktop dialog has no headings, only captions.
    for dialog in (node for node in above if node.element.role == "dialog"):
        prompts += [node.element for node, _ in dialog.walk() if node.element.role == "text"]
    asks = any(_CHOOSER.search(text) for each in prompts for text in (each.name, each.label))
    return _ACCOUNTS if asks and (alike or options) else None


def submit_risk(field: Element, screen: Snapshot) -> GuardFinding | None:
    """Enter in a field presses a button of its form, and which one is not on show."""
    forms = [node for node in _ancestors(field, screen) if node.element.role in ("form", "dialog")]
    if screen.cut:
        return GuardFinding("unnamed", "Enter may press a button that cannot be seen")
    for node, _ in (forms[-1] if forms else SnapshotNode(field, screen.roots)).walk():
        if node.element.role == "button" and word_risk(_caption(node.element)):
            return GuardFinding("irreversible", f"Enter may press {node.element}")
    return None


def focused(screen: Snapshot) -> Element | None:
    """Where keys with no target would go."""
    holders = [node.element for node, _ in screen.walk() if node.element.focused]
    return next((each for each in reversed(holders) if each.role not in ("window", "dialog")), None)


def _ancestors(element: Element, screen: Snapshot) -> tuple[SnapshotNode, ...]:
    places = (above for node, above in screen.walk() if node.element.handle == element.handle)
    return next(places, ())


def _caption(element: Element) -> str:
    """What a field holds says nothing of what it does, and nor does all the text in a window."""
    is_content = element.role in FIELDS or element.editable
    is_named_area = bool(element.name) and element.role not in CONTROLS
    return f"{element.name} {element.label} {'' if is_content or is_named_area else element.text}"


def _addresses(element: Element) -> set[str]:
    return set(_ADDRESS.findall(_caption(element).casefold()))
