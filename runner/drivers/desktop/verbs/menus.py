"""Going down a menu, as a person does: an action sent through the bus can hang GTK3."""

from runner.clock import Deadline
from runner.display.x11 import TopLevel
from runner.drivers.actions import Action, Receipt
from runner.drivers.desktop.stage import Stage
from runner.drivers.desktop.verbs.common import PATIENCE, Send, click_when_ready, find_all, listing
from runner.drivers.desktop.wire import element_from_wire
from runner.drivers.elements import Element
from runner.drivers.keys import Chord
from runner.drivers.port import NotReady
from runner.drivers.targets import Target, TextMatch, normalize, quote

_IN_MENU_BAR = Target(role="menuitem", within=Target(role="menubar", within=Target(role="window")))


def menu(stage: Stage, action: Action, deadline: Deadline) -> Send:
    """The path starts in a menu that is open, else in the menu bar, else at a menu button."""
    name, *rest = action.items
    already = _open_menus(stage, deadline)
    items = already[-1] if already else find_all(stage, _IN_MENU_BAR, deadline)
    starts = _named(items, name)
    if not starts and not already and rest:
        starts = find_all(stage, Target(role="button", name=TextMatch(name)), deadline)
    if len(starts) != 1:
        known = listing(item.name for item in items)
        raise NotReady(
            f"there is {'more than one' if starts else 'no'} menu {quote(name)}",
            f"the menus here: {known}" if known else "this window shows no menu bar",
        )
    spot = stage.aim(starts[0], deadline)
    if not spot.element.enabled:
        raise NotReady(f"{spot.element} is disabled")

    def send(deadline: Deadline) -> Receipt:
        stage.click(spot, deadline)
        for level, step in enumerate(rest, len(already)):
            if complaint := choose_from_popup(stage, spot.window, step, level, deadline):
                return Receipt(rejected=complaint)
        return Receipt()

    return send


def choose_from_popup(
    stage: Stage, window: TopLevel, name: str, level: int, deadline: Deadline
) -> str | None:
    """Click an item of the pop-up that is opening; or else close all of them, and say why."""
    opened = None
    for _ in stage.program.looks(deadline, deadline.remaining):
        menus = _open_menus(stage, deadline)
        # A GTK4 submenu may take the place of its parent.
        items = menus[-1] if menus[level:] or (menus and stage.program.toolkit == "gtk4") else []
        found = _named(items, name)
        if len(found) == 1 and found[0].enabled:
            click_when_ready(stage, found[0], deadline)
            return None
        opened = opened or (Deadline.after(PATIENCE) if items else None)
        if opened and opened.passed:
            break
    _close_menus(stage, window, deadline)
    if found:
        return f"{quote(name)} is {'there twice' if found[1:] else 'disabled'}"
    known = listing(item.name for item in items)
    return f"there is no item {quote(name)}\n" + (
        f"the items: {known}" if known else "nothing opened"
    )


def _close_menus(stage: Stage, window: TopLevel, deadline: Deadline) -> None:
    for _ in range(len(_open_menus(stage, deadline))):
        if _open_menus(stage, deadline):
            stage.x.keyboard.press(Chord("Escape"), deadline)
            stage.settle(window, deadline)


def _open_menus(stage: Stage, deadline: Deadline) -> list[list[Element]]:
    menus = stage.program.ask("popup_items", deadline)
    return [[element_from_wire(item) for item in items] for items in menus]


def _named(items: list[Element], name: str) -> list[Element]:
    """Nobody can tell three dots from an ellipsis on the screen."""
    wanted = normalize(name).replace("…", "...")
    return [item for item in items if item.name.replace("…", "...") == wanted]
