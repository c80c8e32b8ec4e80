"""Getting an element or a window ready for input, and making sure that input was taken in."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from runner.base import clock
from runner.base.clock import FRAME_SECONDS, Deadline
from runner.display.pointer import DOUBLE_SECONDS
from runner.display.session import DisplaySession
from runner.display.top_level import TopLevel
from runner.drivers.desktop.app_process import AppProcess, content_box, fair
from runner.drivers.desktop.boxes import intersection, point_in
from runner.drivers.desktop.bridge_protocol import element_from_wire
from runner.drivers.desktop.swing_scrolling import scroll_by_wheel
from runner.drivers.desktop.window_match import window_like
from runner.drivers.driver import AppGone, NotReady
from runner.process.activity import WaitResult
from runner.ui.actions import FieldCheck
from runner.ui.elements import Box, Element
from runner.ui.keys import Chord

# The handle of an X window, for an app with no accessible tree.
BARE = "x11:"
_MOST_SCROLLS = 12
_ACTIVATION_SECONDS = 2.0
# A little more than GTK 3's MENU_SHELL_TIMEOUT.
_MENU_OPENING_SECONDS = 0.52
# Toolkits scroll three lines for each notch of the wheel.
_LINES_A_NOTCH, _LINE = 3, 20
# Two clicks on one of these are two clicks, however quick.
_NO_DOUBLE_CLICK = frozenset(("button", "checkbox", "link", "menuitem", "radio", "switch", "tab"))
# The X server gives a window's place, and the pointer alone may open a menu.
_NEEDS_NO_CONFIRMING = frozenset(("dialog", "menuitem", "window"))


@dataclass(frozen=True, slots=True)
class ReadyElement:
    """An element as it is now, in a window that has the keyboard."""

    element: Element
    window: TopLevel
    point: tuple[int, int]
    # The part of it that is in view.
    part: Box
    in_popup: bool = False


class InputPreparer:
    def __init__(self, process: AppProcess) -> None:
        self.process = process
        # The handle of the element that the pointer was last aimed at, and the point.
        self.aimed: tuple[str, tuple[int, int]] | None = None
        self._input_read = self._last_click = 0.0
        self._clicked: dict[str, float] = {}
        # Where each X window was when the pointer first confirmed a place in it.
        self._pointed_into: dict[int, object] = {}
        # That of the action that is being sent. It is added only after `prepare`.
        self.field_check: FieldCheck | None = None
        # An accessible window, with its title and place, and the X window that it was matched to.
        self._last: tuple[object, TopLevel | None] = None, None

    @property
    def x(self) -> DisplaySession:
        return self.process.x

    def current(self, deadline: Deadline) -> TopLevel:
        process = self.process
        if not process.bus:
            return window_like(self.process, None, deadline)
        if frame := process.current_frame(deadline):
            return window_like(self.process, frame, deadline)
        raise NotReady(f"the app {process.app.name} shows no window")

    def raised(self, window: TopLevel, deadline: Deadline) -> TopLevel:
        windows = self.x.windows
        windows.measure_from(window.id)
        if windows.active(deadline) == window.id and window.viewable:
            return window
        if not windows.activate(window.id, fair(deadline.within(_ACTIVATION_SECONDS))):
            raise NotReady(f'the window "{window.title}" does not take the keyboard')
        self.settle(window, deadline)
        return window

    def reach(
        self,
        element: Element,
        deadline: Deadline,
        at: tuple[float, float] | None = None,
        *,
        scroll: bool = True,
        pointer: bool = False,
    ) -> ReadyElement:
        """Raise its window and scroll it into view. Raises NotReady if it cannot be had now."""
        if element.handle.startswith(BARE):
            return self._reach_bare(element, deadline, at)
        place = self._locate(element, deadline, at, pointer=pointer)
        active = self.x.windows.active(deadline)
        frame, window = self._last
        if not window or window.id != active or frame != place["window"]:
            window = window_like(self.process, place["window"], deadline)
            self._last = place["window"], window
        self.x.windows.measure_from(window.id)
        if not place["popup"] and active != window.id:
            self.raised(window, deadline)
            place = self._locate(element, deadline, at)
        if scroll:
            place = self._scroll_into_view(element, place, window, deadline, at)
        if not place["point"]:
            raise NotReady(f"{element} is out of view")
        if pointer and place.get("obstacle"):
            raise NotReady(f"a click would not reach {element}: {place['obstacle']}")
        return self._ready_at(element, place, window, at)

    def _scroll_into_view(
        self,
        element: Element,
        place: dict[str, Any],
        window: TopLevel,
        deadline: Deadline,
        at: object,
    ) -> dict[str, Any]:
        for _ in range(_MOST_SCROLLS):
            if place["point"] or deadline.passed:
                break
            before = self._locate(element, deadline, at, reveal=True)
            self.turn_wheel(before, deadline)
            self.settle(window, deadline)
            # To scroll again before this has shown would overshoot.
            for _ in self.process.looks(deadline, 1):
                place = self._locate(element, deadline, at)
                if place["point"] or place["element"]["box"] != before["element"]["box"]:
                    break
        return place

    def _ready_at(
        self,
        element: Element,
        place: dict[str, Any],
        window: TopLevel,
        at: tuple[float, float] | None,
    ) -> ReadyElement:
        now = element_from_wire(place["element"])
        if now.role in ("window", "dialog"):
            box = content_box(window)
            return ReadyElement(now, window, point_in(box, at), box)
        part = intersection(Box(*place["part"]), Box(0, 0, *self.x.size))
        if part is None:
            raise NotReady(f"{element} is off the screen", "move or shrink its window")
        point = place["point"] if at else point_in(part)
        if self.process.toolkit == "qt" and now.role in ("checkbox", "radio") and not at:
            # Qt takes a click only on the box and its caption, however wide the widget is.
            point = int(part.x + min(part.width / 2, 8)), point[1]
        return ReadyElement(now, window, point, part, place["popup"])

    def uncovered(self, located: ReadyElement, deadline: Deadline) -> ReadyElement:
        """Raises NotReady unless a click on its point would reach the element."""
        if not located.in_popup and self.x.windows.is_at(
            located.window.id, *located.point, deadline
        ):
            self.refuse_open_menu(located.element, deadline)
            return located
        top = self.x.windows.at(*located.point, deadline)
        if (
            (located.in_popup or not self.process.bus)
            and top
            and top.popup
            and self.process.owns(top)
        ):
            return located
        if top and top.id != located.window.id and not top.popup and not located.in_popup:
            self.x.windows.activate(located.window.id, fair(deadline.within(_ACTIVATION_SECONDS)))
            top = self.x.windows.at(*located.point, deadline)
        if top and top.id == located.window.id and not located.in_popup:
            return located
        if top is None:
            raise NotReady(f"{located.element} is not on screen")
        if top.popup:
            # A tooltip goes away when the pointer does.
            self.x.pointer.park(deadline)
            raise NotReady(f"{located.element} is covered by a pop-up")
        raise NotReady(f'{located.element} is covered by the window "{top.title}"')

    def refuse_open_menu(self, element: Element, deadline: Deadline) -> None:
        """A menu or list that is open takes the next click for itself, wherever that lands."""
        if self.process.toolkit in ("chromium", "") or element.role == "menuitem":
            return
        if (popup := self.x.windows.open_menu(deadline)) and self.process.owns(popup):
            raise NotReady(
                f"a menu or list is open, and a click on {element} would only close it",
                "close it first, with {act: press, value: Escape}",
            )

    def click(self, located: ReadyElement, deadline: Deadline, **how: Any) -> None:
        apart = located.element.role not in _NO_DOUBLE_CLICK or how.get("clicks", 1) > 1
        view, is_row, _ = located.element.handle.partition("#")
        if is_row and self.process.toolkit == "gtk3":
            # Its tree view takes two quick clicks for a double one, however far apart they are.
            clock.sleep(max(0, self._clicked.get(view, 0) + DOUBLE_SECONDS - clock.now()))
        if located.in_popup and self.x.is_wayland and self.process.toolkit == "gtk4":
            # GTK 4.8 opens a submenu under the pointer, and the compositor closes it again. If the
            # click arrives together with that news, the submenu that it opens is never drawn.
            self.await_paint(located.window, deadline)
        if located.in_popup and self.x.is_wayland and self.process.toolkit == "gtk3":
            # The release of the click that opened a menu can get lost as the menu takes the
            # pointer. GTK 3 then mistakes an early release for that one, and chooses nothing.
            clock.sleep(max(0, self._last_click + _MENU_OPENING_SECONDS - clock.now()))
        self.x.pointer.click(*located.point, deadline, apart=apart, **how)
        self._last_click = clock.now()
        self.settle(located.window, deadline)
        if is_row:
            self._clicked[view] = clock.now()

    def press(
        self, window: TopLevel, deadline: Deadline, *chords: Chord, delay: float | None = None
    ) -> None:
        delay = self.process.app.key_delay if delay is None else delay
        for chord in chords:
            self.x.keyboard.press(chord, deadline, window.id, delay)
        self.settle_keys(window, deadline)

    def type(
        self, window: TopLevel, deadline: Deadline, text: str, delay: float | None = None
    ) -> None:
        delay = self.process.app.key_delay if delay is None else delay
        self.x.keyboard.type(text, deadline, window.id, delay)
        self.settle_keys(window, deadline)

    def turn_wheel(self, advice: dict[str, Any], deadline: Deadline) -> None:
        if "bars" in advice:
            window = self.current(deadline)
            scroll_by_wheel(self.process, advice, deadline, lambda: self.settle(window, deadline))
        if "wheel" not in advice:
            return
        x, y, across, down = advice["wheel"]
        for pixels, line, back, forth in (
            (down, advice["line"] or _LINE, "up", "down"),
            (across, 100 if advice["line"] else _LINE, "left", "right"),
        ):
            if pixels:
                notches = max(1, round(abs(pixels) / line / _LINES_A_NOTCH))
                self.x.pointer.wheel(x, y, forth if pixels > 0 else back, notches, deadline)

    def settle(self, window: TopLevel, deadline: Deadline) -> None:
        """Return once the app has read the input so far, or has closed the window."""
        if not self.x.windows.ping(window.id, fair(deadline)):
            raise self.process.frozen(deadline)
        if self.process.toolkit == "qt":
            # Qt answers a ping before it acts on the input that it read in the same batch.
            self.x.windows.ping(window.id, fair(deadline))
        if self.process.pid and self.process.is_libreoffice:
            # It only queues a shortcut's command, and carries it out when nothing else asks for
            # it. The next step would get ahead, and Delete would clear that step's cell.
            result = self.x.windows.await_rest(self.process.pid, fair(deadline))
            if result is WaitResult.TIMED_OUT:
                raise self.process.frozen(deadline)
        self._input_read = clock.now()

    def settle_keys(self, window: TopLevel, deadline: Deadline) -> None:
        """As `settle`, after keys: Qt acts on those only some time after it has read them."""
        self.settle(window, deadline)
        if self.process.toolkit == "qt":
            # The keys may have ended the app.
            with suppress(AppGone):
                self.process.ask("await_held_keys", deadline)

    def await_paint(self, window: TopLevel, deadline: Deadline) -> None:
        """A toolkit paints a change in its next frame; until then a cleared secret still shows."""
        self.settle(window, deadline)
        clock.sleep(2 * FRAME_SECONDS)
        # It reads input before it paints, so one answer may come ahead of a frame that is due.
        self.settle(window, deadline)
        self.settle(window, deadline)

    def aim(
        self, element: Element, deadline: Deadline, at: tuple[float, float] | None = None
    ) -> ReadyElement:
        """As `reach`, for the pointer: the element has stopped moving, and nothing covers it."""
        process = self.process
        if process.toolkit == "gtk4":
            # It announces too little for the bridge to know that a layout is due.
            clock.sleep(max(0, self._input_read + FRAME_SECONDS - clock.now()))
        located = self.reach(element, deadline, at, pointer=True)
        is_still = process.app.home == "private" and not (process.app.attach or self.x.is_wayland)
        if not is_still or process.toolkit == "chromium":
            # Only in a private home on X11 are animations known to be off.
            clock.sleep(FRAME_SECONDS)
            if self.reach(element, deadline, at).part != located.part:
                raise NotReady(f"{element} is still moving")
        return self._confirmed_by_pointer(self.uncovered(located, deadline), deadline, at)

    def _confirmed_by_pointer(
        self, located: ReadyElement, deadline: Deadline, at: tuple[float, float] | None
    ) -> ReadyElement:
        """A toolkit may learn where its window is only from the pointer, and be off until then."""
        element, window = located.element, located.window
        is_known = self._pointed_into.get(window.id) == window.box
        if is_known or located.in_popup or element.role in _NEEDS_NO_CONFIRMING:
            return located
        self.x.pointer.move(*located.point, deadline)
        self.settle(window, deadline)
        if self.reach(element, deadline, at, pointer=True).part != located.part:
            raise NotReady(f"{element} moved when the pointer came")
        self._pointed_into[window.id] = window.box
        return located

    def inspect(self, element: Element, deadline: Deadline) -> Element | None:
        """The element as it is now; None if it, or the app, has gone."""
        with suppress(NotReady, AppGone):
            return element_from_wire(self.process.ask("inspect", deadline, handle=element.handle))
        return None

    def _locate(
        self,
        element: Element,
        deadline: Deadline,
        at: object,
        *,
        pointer: bool = True,
        reveal: bool = False,
    ) -> dict[str, Any]:
        how = {"at": at, "pointer": pointer, "reveal": reveal}
        try:
            place = self.process.ask("locate", deadline, handle=element.handle, **how)
        except NotReady as error:
            raise NotReady(f"{element} is not ready: {error.message}") from error
        return dict(place)

    def _reach_bare(
        self, element: Element, deadline: Deadline, at: tuple[float, float] | None
    ) -> ReadyElement:
        window = self.x.windows.get(int(element.handle.removeprefix(BARE)), deadline)
        if window is None:
            raise NotReady(f"{element} has closed")
        box = content_box(self.raised(window, deadline))
        return ReadyElement(bare_element(window), window, point_in(box, at), box)


def bare_element(window: TopLevel) -> Element:
    return Element(
        handle=f"{BARE}{window.id}", role="window", name=window.title, box=content_box(window)
    )
