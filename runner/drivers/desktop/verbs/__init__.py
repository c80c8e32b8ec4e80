"""Each verb checks that it can be done, and returns the function that does it."""

from collections.abc import Callable

from runner.clock import Deadline
from runner.drivers.actions import Action
from runner.drivers.desktop.stage import Stage
from runner.drivers.desktop.verbs import choosing, filling, keys, menus, pointing, windows
from runner.drivers.desktop.verbs.common import Send

VERBS: dict[str, Callable[[Stage, Action, Deadline], Send]] = {
    "check": pointing.toggle,
    "click": pointing.click,
    "close": windows.close,
    "drag": pointing.drag,
    "fill": filling.fill,
    "focus": keys.focus,
    "hover": pointing.hover,
    "invoke": windows.invoke,
    "menu": menus.menu,
    "press": keys.press,
    "scroll": pointing.scroll,
    "select": choosing.select,
    "type": keys.type_text,
    "uncheck": pointing.toggle,
}
