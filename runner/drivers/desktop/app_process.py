"""One app on the desktop: its processes, its windows and its place on the accessibility bus."""

import signal
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.display.scaling import SCALES, measure_scale, scale_refusal
from runner.display.session import DisplaySession
from runner.display.top_level import TopLevel
from runner.drivers.desktop.bridge_client import BridgeClient
from runner.drivers.desktop.bridge_protocol import NeedsWindows
from runner.drivers.driver import AppGone, NoAnswer, NotReady
from runner.process import activity
from runner.process.supervisor import ChildProcess
from runner.ui.app_configs import DesktopConfig
from runner.ui.elements import Box

# For what changes with no event.
_POLL_SECONDS = 0.25
_FAIR_SECONDS = 2.0


class AppProcess:
    def __init__(
        self,
        app: DesktopConfig,
        child: ChildProcess | None,
        bridge: BridgeClient,
        x: DisplaySession,
    ) -> None:
        self.app, self.child, self.bridge, self.x = app, child, bridge, x
        # Its name on the accessibility bus, for as long as it has one.
        self.bus: str | None = None
        self.pid: int | None = None
        self.toolkit = ""
        self._owned: dict[int, bool] = {}

    @cached_property
    def is_libreoffice(self) -> bool:
        return bool(self.pid and activity.has_loaded(self.pid, ("libvclplug_",)))

    def ask(self, request: str, deadline: Deadline, **arguments: Any) -> Any:
        try:
            return self._ask(self.bus, request, deadline, arguments)
        except NoAnswer as error:
            raise self.frozen(deadline) from error
        except AppGone as error:
            raise self.gone() from error

    def _ask(self, bus: str | None, request: str, deadline: Deadline, arguments: Any) -> Any:
        if self.x.is_wayland and self.toolkit == "gtk3":
            popups = [w for w in self.windows(deadline, popups=True) if w.popup and w.modal]
            menus = [(*each.box[:2], content_box(each).width) for each in popups]
            arguments = arguments | {"open_menus": menus}
        if self.toolkit != "gtk4":
            with suppress(NeedsWindows):
                return self.bridge.ask(request, fair(deadline), app=bus, **arguments)
        shown = self.windows(deadline, popups=True)
        x_windows = [(w.title, w.popup, w.modal, content_box(w)) for w in shown]
        return self.bridge.ask(request, fair(deadline), app=bus, x_windows=x_windows, **arguments)

    def join(self, deadline: Deadline) -> bool:
        """Look on the bus for the app with a window."""
        attach = (self.app.attach or "").casefold()
        for entry in self.bridge.ask("applications", fair(deadline), named=bool(attach)):
            if entry["name"].casefold() == attach if attach else self._owns(entry["pid"]):
                self.pid = entry["pid"]
                try:
                    state = self._ask(entry["bus"], "windows", deadline, {})
                except AppGone:
                    continue
                if state["current"]:
                    self.bus, self.toolkit = entry["bus"], state["toolkit"]
                    with suppress(NotReady):
                        self.follow_scale(state["current"], self.windows(deadline))
                    return True
        return False

    def follow_scale(self, frame: dict[str, Any], windows: list[TopLevel]) -> bool:
        """Measure in the units in which the app gives its window's size. True if they changed.

        Raises NotReady for a scale that is no whole number. On Wayland, the units are the app's.
        """
        x = self.x
        if x.is_wayland is True or not frame["box"]:
            return False
        alike = [window for window in windows if window.title == frame["title"]]
        # Some toolkits count a window's shadow, and some do not.
        sizes = [box[2:] for window in alike for box in (window.box, content_box(window))]
        scale = measure_scale(frame["box"][2:], sizes, x.scale)
        if scale not in SCALES:
            raise NotReady(*scale_refusal(f'the window "{frame["title"]}"', scale))
        if scale != x.scale:
            self.x = x.scaled(int(scale))
        return scale != x.scale

    def require_recordable(self) -> None:
        """A person's input is heard from the X server, in its pixels."""
        if self.x.is_wayland is True:
            raise Unavailable(
                "an app cannot be recorded on Wayland", "name Xwayland's display: --display :0"
            )
        if self.x.scale != 1:
            raise Unavailable(
                f"an app that is scaled to {self.x.scale:.0%} cannot be recorded",
                "record it at 100%; the recipe then runs at either scale",
            )

    def owns(self, window: TopLevel) -> bool:
        if window.pid:
            return self._owns(window.pid)
        return not self.bus and self.child is not None

    def _owns(self, pid: int) -> bool:
        if pid not in self._owned:
            self._owned[pid] = self.child is not None and self.child.owns(pid)
        return pid == self.pid or self._owned[pid]

    def current_frame(self, deadline: Deadline) -> dict[str, Any] | None:
        """The handle, title and box of the accessible window that is current, if there is one."""
        frame: dict[str, Any] | None = self.ask("windows", deadline)["current"]
        return frame

    def windows(self, deadline: Deadline, *, popups: bool = False) -> list[TopLevel]:
        """From the bottom of the stack to its top."""
        return [w for w in self.x.windows.all(deadline, popups=popups) if self.owns(w)]

    def pids(self) -> set[int]:
        """The program, and those of its descendants that were seen with a window or a tree."""
        owned = {pid for pid, is_owned in self._owned.items() if is_owned}
        candidates = owned | {self.child.pid} if self.child else set()
        return {pid for pid in candidates if self.child and self.child.owns(pid)}

    def works_for(self, seconds: float) -> bool:
        """Watch it for this long."""
        return activity.works_for(self.pids(), seconds)

    def wait(self, deadline: Deadline) -> bool:
        seconds = min(deadline.remaining, _POLL_SECONDS)
        answer = Deadline.after(seconds + _FAIR_SECONDS)
        try:
            happened = self.bridge.ask("wait", answer, app=self.bus, seconds=seconds)
        except NoAnswer:
            happened = False
        return bool(happened) or not deadline.passed

    def looks(self, deadline: Deadline, patience: float) -> Iterator[None]:
        """Now, and after each change for `patience` seconds, with time left for an answer."""
        end = deadline.within(min(patience, deadline.remaining * 0.75))
        yield
        while not end.passed:
            self.wait(end.within(0.03))
            yield

    def frozen(self, deadline: Deadline) -> NoAnswer:
        return NoAnswer(
            f"the app {self.app.name} did not answer in {deadline}: it is frozen or busy",
            "if it is only slow, give the step a longer timeout",
        )

    def gone(self) -> AppGone:
        code = self.child.wait(Deadline.after(0.5)) if self.child else None
        return AppGone(f"the app {self.app.name} {ending(code)}")


def fair(deadline: Deadline) -> Deadline:
    """A question asked just before the deadline is no evidence that the app is frozen."""
    return deadline if deadline.remaining > _FAIR_SECONDS else Deadline.after(_FAIR_SECONDS)


def ending(code: int | None) -> str:
    if code is None:
        return "has exited"
    if code >= 0:
        return f"has exited with code {code}"
    return f"has exited: {(signal.strsignal(-code) or f'signal {-code}').lower()}"


def content_box(window: TopLevel) -> Box:
    (x, y, width, height), (left, right, top, bottom) = window.box, window.shadow
    return Box(x + left, y + top, width - left - right, height - top - bottom)
