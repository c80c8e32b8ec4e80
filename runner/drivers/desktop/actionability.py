"""Getting an element or a window ready for input, and making sure that input was taken in."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from runner.base import clock
from runner.base.clock import Deadline
from runner.display.x11 import TopLevel
from runner.display.x11.pointer import DOUBLE_SECONDS
from runner.drivers.desktop.app_process import AppProcess, content_box, fair
from runner.drivers.desktop.boxes import intersection, point_in
from runner.drivers.desktop.bridge_protocol import FRAME_SECONDS, element_from_wire
from runner.drivers.driver import AppGone, NotReady
from runner.ui.elements import Box, Element
from runner.ui.keys import Chord

# The handle of an X window, for an app with no accessible tree.
BARE = "x11:"
_MOST_SCROLLS = 12
# In pixels, all four sides together: what a frame and a title bar may add to a window.
_MOST_DECORATION = 200
_ACTIVATION_SECONDS = 2.0
# Toolkits scroll three lines for each notch of the wheel.
_LINES_A_NOTCH, _LINE = 3, 20
# Two clicks on one of these are two clicks, however quick.
_NO_DOUBLE_CLICK = frozenset(("button", "checkbox", "link", "menuitem", "radio", "switch", "tab"))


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
    def __init__(self, program: AppProcess) -> None:
        self.program, self.x = program, program.x
        self._input_read = 0.0
        self._clicked: dict[str, float] = {}
        # An accessible window, with its title and place, and the X window that it was matched to.
        self._last: tuple[object, TopLevel | None] = None, None

    def current(self, deadline: Deadline) -> TopLevel:
        program = self.program
        if not program.bus:
            return self._window_like(None, deadline)
        if frame := program.ask("windows", deadline)["current"]:
            return self._window_like(frame, deadline)
        raise NotReady(f"the app {program.app.name} shows no window")

    def raised(self, window: TopLevel, deadline: Deadline) -> TopLevel:
        windows = self.x.windows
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
            window = self._window_like(place["window"], deadline)
            self._last = place["window"], window
        if not place["popup"] and active != window.id:
            self.raised(window, deadline)
            place = self._locate(element, deadline, at)
        for _ in range(_MOST_SCROLLS if scroll else 0):
            if place["point"] or deadline.passed:
                break
            before = self._locate(element, deadline, at, reveal=True)
            self.turn_wheel(before, deadline)
            self.settle(window, deadline)
            # To scroll again before this has shown would overshoot.
            for _ in self.program.looks(deadline, 1):
                place = self._locate(element, deadline, at)
                if place["point"] or place["element"]["box"] != before["element"]["box"]:
                    break
        if not place["point"]:
            raise NotReady(f"{element} is out of view")
        now = element_from_wire(place["element"])
        if now.role in ("window", "dialog"):
            box = content_box(window)
            return ReadyElement(now, window, point_in(box, at), box)
        part = intersection(Box(*place["part"]), Box(0, 0, *self.x.size))
        if part is None:
            raise NotReady(f"{element} is off the screen", "move or shrink its window")
        point = place["point"] if at else point_in(part)
        if self.program.toolkit == "qt" and now.role in ("checkbox", "radio") and not at:
            # Qt takes a click only on the box and its caption, however wide the widget is.
            point = int(part.x + min(part.width / 2, 8)), point[1]
        return ReadyElement(now, window, point, part, place["popup"])

    def uncovered(self, spot: ReadyElement, deadline: Deadline) -> ReadyElement:
        """Raises NotReady unless a click on the spot would reach the element."""
        if not spot.in_popup and self.x.windows.is_at(spot.window.id, *spot.point, deadline):
            self._refuse_beside_popup(spot, deadline)
            return spot
        top = self.x.windows.at(*spot.point, deadline)
        if (spot.in_popup or not self.program.bus) and top and top.popup and self.program.owns(top):
            return spot
        if top and top.id != spot.window.id and not top.popup and not spot.in_popup:
            self.x.windows.activate(spot.window.id, fair(deadline.within(_ACTIVATION_SECONDS)))
            top = self.x.windows.at(*spot.point, deadline)
        if top and top.id == spot.window.id and not spot.in_popup:
            return spot
        if top and top.popup:
            # A tooltip goes away when the pointer does.
            self.x.pointer.park(deadline)
        cover = "a pop-up" if top and top.popup else f'the window "{top.title}"' if top else None
        raise NotReady(f"{spot.element} is {f'covered by {cover}' if cover else 'not on screen'}")

    def _refuse_beside_popup(self, spot: ReadyElement, deadline: Deadline) -> None:
        """A menu or list that is open takes the next click for itself, wherever that lands."""
        if self.program.toolkit in ("chromium", "") or spot.element.role == "menuitem":
            return
        if (popup := self.x.windows.open_menu(deadline)) and self.program.owns(popup):
            raise NotReady(
                f"a menu or list is open, and a click on {spot.element} would only close it",
                "close it first, with {act: press, value: Escape}",
            )

    def click(self, spot: ReadyElement, deadline: Deadline, **how: Any) -> None:
        apart = spot.element.role not in _NO_DOUBLE_CLICK or how.get("clicks", 1) > 1
        view, is_row, _ = spot.element.handle.partition("#")
        if is_row and self.program.toolkit == "gtk3":
            # Its tree view takes two quick clicks for a double one, however far apart they are.
            clock.sleep(max(0, self._clicked.get(view, 0) + DOUBLE_SECONDS - clock.now()))
        self.x.pointer.click(*spot.point, deadline, apart=apart, **how)
        self.settle(spot.window, deadline)
        if is_row:
            self._clicked[view] = clock.now()

    def press(self, window: TopLevel, deadline: Deadline, *chords: Chord) -> None:
        for chord in chords:
            self.x.keyboard.press(chord, deadline, window.id)
        self.settle(window, deadline)

    def turn_wheel(self, advice: dict[str, Any], deadline: Deadline) -> None:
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
            raise self.program.frozen(deadline)
        if self.program.toolkit == "qt":
            # Qt answers a ping before it acts on the input that it read in the same batch.
            self.x.windows.ping(window.id, fair(deadline))
        self._input_read = clock.now()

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
        program = self.program
        if program.toolkit == "gtk4":
            # It announces too little for the bridge to know that a layout is due.
            clock.sleep(max(0, self._input_read + FRAME_SECONDS - clock.now()))
        spot = self.reach(element, deadline, at, pointer=True)
        if program.app.attach or program.app.home != "private" or program.toolkit == "chromium":
            # Only in a private home are animations known to be off.
            clock.sleep(FRAME_SECONDS)
            if self.reach(element, deadline, at).part != spot.part:
                raise NotReady(f"{element} is still moving")
        return self.uncovered(spot, deadline)

    def inspect(self, element: Element, deadline: Deadline) -> Element | None:
        """The element as it is now; None if it, or the app, has gone."""
        with suppress(NotReady, AppGone):
            return element_from_wire(self.program.ask("inspect", deadline, handle=element.handle))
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
            place = self.program.ask("locate", deadline, handle=element.handle, **how)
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

    def _window_like(self, frame: dict[str, Any] | None, deadline: Deadline) -> TopLevel:
        """The X window behind an accessible one. Nothing links them but title and place."""
        windows = self.program.windows(deadline)
        if not windows:
            if self.program.child and not self.program.child.alive():
                raise self.program.gone()
            raise NotReady(f"the app {self.program.app.name} shows no window")
        if not frame or not frame["box"]:
            return windows[-1]

        def offset(window: TopLevel) -> float:
            return min(
                float(sum(abs(a - b) for a, b in zip(box, frame["box"], strict=True)))
                for box in (window.box, content_box(window))
            )

        best = min(reversed(windows), key=lambda w: (w.title != frame["title"], offset(w)))
        if offset(best) > _MOST_DECORATION and best.viewable:
            raise NotReady(
                f'the window "{frame["title"]}" is not on the screen where the app says it is',
                "if the display is scaled, give the app env: {GDK_SCALE: 1, QT_SCALE_FACTOR: 1}",
            )
        return best


def bare_element(window: TopLevel) -> Element:
    return Element(
        handle=f"{BARE}{window.id}", role="window", name=window.title, box=content_box(window)
    )
