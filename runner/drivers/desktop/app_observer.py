"""What the input recorder knows of an app: its last two snapshots, and what its fields hold."""

from contextlib import suppress
from dataclasses import replace

from runner.base.clock import Deadline
from runner.display.x11.input_monitor import InputMonitor
from runner.drivers.desktop.app_process import AppProcess
from runner.drivers.desktop.click_snapshot import ClickSnapshot
from runner.drivers.driver import AppGone, Driver, NoAnswer, NotReady
from runner.ui.elements import Element, Snapshot
from runner.ui.roles import FIELDS

_MOST_NODES = 1500
_ANSWER_SECONDS = 10


class AppObserver:
    def __init__(self, driver: Driver, process: AppProcess, monitor: InputMonitor) -> None:
        self._driver, self._process, self._monitor = driver, process, monitor
        # The last snapshot before the waiting inputs, and the one during which they came.
        self.earlier = self.later = ClickSnapshot(Snapshot(()), {})
        # Since that snapshot, something was done that may have changed what is where.
        self.earlier_is_outdated = self.later_is_outdated = False
        self._first_values: dict[str, str | None] = {}

    @property
    def has_tree(self) -> bool:
        return bool(self._process.bus)

    def first_value(self, field: Element) -> str | None:
        """As the first look that had the field showed it: most likely its default."""
        return self._first_values.get(field.handle)

    def expect_change(self) -> None:
        self.earlier_is_outdated = self.later_is_outdated = True

    def note_value(self, field: Element) -> None:
        """A look from halfway through the typing must not bring back the value that it saw."""
        are_one = self.later is self.earlier
        self.earlier = self.earlier.with_value_of(field)
        self.later = self.earlier if are_one else self.later.with_value_of(field)

    def shows(self, window_id: int) -> bool:
        """Input goes to a top-level window, or to one inside it."""
        window = self._process.x.windows.get(window_id, answer_deadline())
        return bool(window and window.viewable)

    def element_at(self, x: float, y: float) -> Element | None:
        with suppress(NoAnswer, NotReady, AppGone):
            return self._driver.element_at(x, y, answer_deadline())
        return None

    def capture(self, last_clicked: Element | None) -> ClickSnapshot:
        driver, deadline = self._driver, answer_deadline()
        self._catch_up()
        windows = {each.id: each for each in self._process.windows(deadline, popups=True)}
        self._monitor.include(windows)
        bar = last_clicked and self.later.menu_bar_of(last_clicked)
        if bar and any(each.popup for each in windows.values()):
            # A menu is open only briefly, and nothing else changes meanwhile.
            screen = self.later.screen_with(driver.snapshot(bar, deadline, limit=_MOST_NODES))
        else:
            # It is rows that are left out, and what tells of a change is elsewhere.
            screen = replace(driver.snapshot(None, deadline, limit=_MOST_NODES), cut=None)
        # One may have been mapped while the tree was read.
        windows |= {each.id: each for each in self._process.windows(deadline, popups=True)}
        self.later, self.later_is_outdated = ClickSnapshot(screen, windows), False
        for element in self.later.elements():
            if element.role in FIELDS:
                self._first_values.setdefault(element.handle, element.value)
        return self.later

    def _catch_up(self) -> None:
        """Wait until the app has read all input so far."""
        x, deadline = self._process.x, answer_deadline()
        if shown := [each.id for each in self.earlier.windows.values() if not each.popup]:
            x.windows.ping(next((i for i in shown if x.windows.can_ping(i, deadline)), 0), deadline)

    def read(self, field: Element) -> str | None:
        with suppress(NoAnswer, NotReady, AppGone):
            self._catch_up()
            return (
                self._process.ask("contents", answer_deadline(), handle=field.handle)["value"] or ""
            )
        return None


def answer_deadline() -> Deadline:
    return Deadline.after(_ANSWER_SECONDS)
