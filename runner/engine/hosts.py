"""The browser, the desktop and the supervisor: started at first use, and shared by many runs."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Self

from runner.base.clock import Deadline
from runner.base.errors import Invalid, Unavailable
from runner.drivers.driver import Driver
from runner.engine.display_access import WATCH, DisplayAccess, has_screen
from runner.process.supervisor import Supervisor
from runner.ui.app_configs import BrowserConfig, DesktopConfig

if TYPE_CHECKING:
    from runner.display.desktop import Desktop
    from runner.drivers.browser.host import BrowserHost
    from runner.drivers.desktop.host import DesktopHost

_DESKTOP_STARTUP = 30


class DriverHosts:
    def __init__(self, display: str = "private", *, watch: bool = False) -> None:
        if not re.fullmatch(r"private|current|:\d+(\.\d+)?", display):
            raise Invalid(f'the display is "{display}", and must be private, current or like :1')
        if watch and display != "private":
            raise Invalid("--watch shows a private desktop, so it cannot go with --display")
        self._display = WATCH if watch else display
        self.supervisor = Supervisor()
        self.display_access = DisplayAccess(self._display, self.supervisor, self._desktop)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def browser(self) -> BrowserHost:
        from runner.drivers.browser.host import BrowserHost

        return BrowserHost(self._screen)

    @cached_property
    def desktop(self) -> DesktopHost:
        if sys.platform != "linux":
            raise Unavailable("desktop apps need Linux; on this system only browser apps run")
        from runner.drivers.desktop.host import DesktopHost

        return DesktopHost(self.supervisor, self._display)

    def warm_up(self, browser: str = "chromium") -> None:
        if not self.display_access.watched:
            self.browser.warm_up(browser)

    def open(self, app: BrowserConfig | DesktopConfig, deadline: Deadline) -> Driver:
        if isinstance(app, BrowserConfig):
            return self.browser.open(app, deadline)
        return self.desktop.open(app, deadline)

    def close(self) -> None:
        with ExitStack() as stack:
            stack.callback(self.supervisor.close)
            stack.callback(self.display_access.close)
            for name in ("desktop", "browser"):
                if host := vars(self).pop(name, None):
                    stack.callback(host.close)

    def _screen(self) -> Mapping[str, str]:
        """A headed browser is for watching, so it takes the person's screen when there is one."""
        if sys.platform != "linux" or (has_screen() and self._display == "private"):
            return {}
        return self._desktop().env

    def _desktop(self) -> Desktop:
        return self.desktop.desktop(Deadline.after(_DESKTOP_STARTUP))
