"""A desktop that someone else started, and that stays as it was found."""

import logging
from collections.abc import Iterator

from runner.base import settings
from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.base.log import ignoring
from runner.display.daemon_protocol import DaemonStatus, describe
from runner.display.dbus import Buses
from runner.display.desktop import Desktop
from runner.display.services import Services
from runner.display.x11.connection import Connection, DisplayLost
from runner.process.supervisor import Supervisor

logger = logging.getLogger(__name__)

_USE_PRIVATE = "or leave out --display, and the run starts a private desktop"
# Time for it to finish a restart. One that hangs must not keep runs from other displays.
_DAEMON_SECONDS = 10


class ExistingDesktop(Desktop):
    private = False

    def __init__(self, which: str, supervisor: Supervisor, deadline: Deadline) -> None:
        super().__init__(supervisor)
        current = settings.display()
        if which == "current" and not current:
            raise Unavailable(
                "there is no current display: DISPLAY is not set",
                f"run this from a desktop session, {_USE_PRIVATE}",
            )
        self.env["DISPLAY"] = current if which == "current" else which
        self._services: Services | None = None
        if persistent := self._persistent_status(deadline):
            self.private = True
            self.env = persistent.env | self.env
            self.accessibility_bus = persistent.accessibility_bus
            self._x = Connection(self.env, deadline)
            return
        # Spelled out, because applications are given another HOME.
        self.env["XAUTHORITY"] = settings.x_authority()
        # The runner's session bus leads to the runner's display alone.
        is_current = self.display.removesuffix(".0") == current.removesuffix(".0")
        if is_current:
            self.env |= settings.variables("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR")
        self._x = Connection(self.env, deadline)
        try:
            self.accessibility_bus = self._find_accessibility_bus(deadline)
            if "DBUS_SESSION_BUS_ADDRESS" not in self.env:
                self._lend_session_bus(deadline)
        except BaseException:
            self.close()
            raise

    def alive(self) -> bool:
        try:
            self._x.call(self._x.display.sync, Deadline.after(5))
        except DisplayLost:
            return False
        return True

    def close(self) -> None:
        self._x.close()
        if self._services:
            self._services.stop()

    def _persistent_status(self, deadline: Deadline) -> DaemonStatus | None:
        """The desktop of `recipe desktop start`, if this is its display."""
        with ignoring(logger, "asking the persistent desktop for its status", Unavailable):
            found = describe(deadline.within(_DAEMON_SECONDS))
            if found and found.display == self.display.removesuffix(".0"):
                return found
        return None

    def _lend_session_bus(self, deadline: Deadline) -> None:
        """Qt joins the bus that the display announces only if a session offers one as well."""
        self._services = Services(self._supervisor)
        self.env |= self._services.env
        # Given the display, this session would announce its own bus in place of that one.
        unseeing = {name: value for name, value in self.env.items() if name != "DISPLAY"}
        self._services.start_session_bus(unseeing, deadline)
        Buses(self._supervisor, unseeing, deadline).accessibility_address()

    def _find_accessibility_bus(self, deadline: Deadline) -> str:
        buses = Buses(self._supervisor, self.env, deadline)
        announced = self._x.call(lambda: self._x.text(self._x.root, "AT_SPI_BUS"), deadline)
        problems = []
        for address in self._candidates(announced):
            try:
                address = address or buses.accessibility_address()
                buses.reach_registry(address)
            except Unavailable as problem:
                logger.debug("an accessibility bus cannot be used: %s", problem)
                problems += [problem.message, *problem.hints]
            else:
                return address
        raise Unavailable(
            f"display {self.display} has no accessibility bus",
            *problems,
            f"start at-spi-bus-launcher (package at-spi2-core) in its session, {_USE_PRIVATE}",
        )

    def _candidates(self, announced: str) -> Iterator[str | None]:
        """In the order in which toolkits try them. None stands for asking the session bus."""
        if announced:
            yield announced
        if "DBUS_SESSION_BUS_ADDRESS" in self.env:
            yield None
