"""Going down a menu, as a person does: an action sent through the bus can hang GTK3."""

from runner.base.clock import Deadline
from runner.display.x11 import TopLevel
from runner.drivers.desktop.actionability import InputPreparer
from runner.drivers.desktop.bridge_protocol import element_from_wire
from runner.drivers.desktop.verbs.base import PATIENCE, Send, click_when_ready, find_all, listing
from runner.drivers.driver import NotReady
from runner.ui.actions import Action, ActionResult
from runner.ui.elements import Element
from runner.ui.keys import Chord
from runner.ui.targets import Target, TextMatch, normalize, quote

_IN_MENU_BAR = Target(role="menuitem", within=Target(role="menubar", within=Target(role="window")))


def menu(preparer: InputPreparer, action: Action, deadline: Deadline) -> Send:
    """The path starts in a menu that is open, else in the menu bar, else at a menu button."""
    name, *rest = action.items
    already = _open_menus(preparer, deadline)
    items = already[-1] if already else find_all(preparer, _IN_MENU_BAR, deadline)
    starts = _named(items, name)
    if not starts and not already and rest:
        starts = find_all(preparer, Target(role="button", name=TextMatch(name)), deadline)
    if len(starts) != 1:
        known = listing(item.name for item in items)
        raise NotReady(
            f"there is {'more than one' if starts else 'no'} menu {quote(name)}",
            f"the menus here: {known}" if known else "this window shows no menu bar",
        )
    located = preparer.aim(starts[0], deadline)
    if not located.element.enabled:
        raise NotReady(f"{located.element} is disabled")

    def send(deadline: Deadline) -> ActionResult:
        preparer.click(located, deadline)
        for level, step in enumerate(rest, len(already)):
            if complaint := choose_from_popup(preparer, located.window, step, level, deadline):
                return ActionResult(rejected=complaint)
        return ActionResult()

    return send


def choose_from_popup(
    preparer: InputPreparer, window: TopLevel, name: str, level: int, deadline: Deadline
) -> str | None:
    """Click an item of the pop-up that is opening; or else close all of them, and say why."""
    opened = None
    for _ in preparer.process.looks(deadline, deadline.remaining):
        menus = _open_menus(preparer, deadline)
        # A GTK4 submenu may take the place of its parent.
        items = menus[-1] if menus[level:] or (menus and preparer.process.toolkit == "gtk4") else []
        found = _named(items, name)
        if len(found) == 1 and found[0].enabled:
            click_when_ready(preparer, found[0], deadline)
            return None
        opened = opened or (Deadline.after(PATIENCE) if items else None)
        if opened and opened.passed:
            break
    _close_menus(preparer, window, deadline)
    if found:
        return f"{quote(name)} is {'there twice' if found[1:] else 'disabled'}"
    known = listing(item.name for item in items)
    return f"there is no item {quote(name)}\n" + (
        f"the items: {known}" if known else "nothing opened"
    )


def _close_menus(preparer: InputPreparer, window: TopLevel, deadline: Deadline) -> None:
    for _ in range(len(_open_menus(preparer, deadline))):
        if _open_menus(preparer, deadline):
            preparer.x.keyboard.press(Chord("Escape"), deadline)
            preparer.settle_keys(window, deadline)


def _open_menus(preparer: InputPreparer, deadline: Deadline) -> list[list[Element]]:
    menus = preparer.process.ask("popup_items", deadline)
    return [[element_from_wire(item) for item in items] for items in menus]


def _named(items: list[Element], name: str) -> list[Element]:
    """Nobody can tell three dots from an ellipsis on the screen."""
    wanted = normalize(name).replace("…", "...")
    return [item for item in items if item.name.replace("…", "...") == wanted]
