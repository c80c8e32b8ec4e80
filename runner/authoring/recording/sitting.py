"""One recording, from the start of the app to the recipe."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import cast

from runner.authoring.drafting import Draft, app_entry
from runner.authoring.recording.destination import check_free, deliver
from runner.authoring.recording.places import command_from, url_from
from runner.authoring.recording.scribe import Scribe
from runner.clock import Deadline
from runner.drivers.apps import BrowserApp, DesktopApp
from runner.drivers.port import AppGone, Driver
from runner.drivers.watching import Watchable, Watcher
from runner.engine import interrupts
from runner.engine.apps import absolute_url
from runner.engine.hosts import Hosts
from runner.engine.seat import has_screen
from runner.errors import Failed, Invalid, Unavailable
from runner.guard.allowed import check_program

_STARTUP_SECONDS = 60


def record(
    url: str | None,
    command: tuple[str, ...],
    *,
    display: str,
    output: Path | None,
    say: Callable[[str], None],
) -> int:
    """Until the app is closed or a signal comes. Gives the number of steps written."""
    if output:
        check_free(output)
    folder = output.parent.resolve() if output else Path.cwd()
    try:
        url = url and absolute_url(url, Path.cwd())
    except Failed as problem:
        raise Invalid(problem.message, *problem.hints) from None
    name, entry = app_entry(
        url and url_from(url, folder), command and command_from(command, folder)
    )
    draft = Draft(apps={name: entry})
    scribe = Scribe(draft, folder, say)
    with interrupts.handled(), ExitStack() as stack:
        if url:
            driver = _page(BrowserApp(name=name, url=url, headed=True), display, stack)
        else:
            driver = _program(
                DesktopApp(name=name, folder=Path.cwd(), launch=command), display, stack
            )
        stack.callback(driver.close)
        # From here on a signal ends the recording, and cuts nothing short.
        with interrupts.held():
            try:
                with closing(cast(Watchable, driver).watch()) as watcher:
                    say("recording; close the app, or press Ctrl+C here, when you are done")
                    _follow(watcher, scribe)
            finally:
                try:
                    scribe.finish()
                finally:
                    if draft.steps:
                        deliver(draft.to_yaml(), output)
            stack.close()
    return len(draft.steps)


def _follow(watcher: Watcher, scribe: Scribe) -> None:
    with suppress(AppGone):
        while not interrupts.received.is_set():
            for event in watcher.events():
                scribe.note(event)
        for event in watcher.last_events():
            scribe.note(event)


def _page(app: BrowserApp, display: str, stack: ExitStack) -> Driver:
    """A browser needs the display alone, with no accessibility bus."""
    from runner.drivers.browser.host import BrowserHost

    if display == "current" and not has_screen():
        raise _no_display()
    screen = {} if display == "current" else {"DISPLAY": display}
    if sys.platform == "linux" and (name := screen.get("DISPLAY") or os.environ.get("DISPLAY")):
        from runner.display.x11.connection import Connection

        cookie = os.environ.get("XAUTHORITY") or str(Path.home() / ".Xauthority")
        Connection({"DISPLAY": name, "XAUTHORITY": cookie}, Deadline.after(10)).close()
    host = stack.enter_context(closing(BrowserHost(lambda: screen)))
    return host.open(app, Deadline.after(_STARTUP_SECONDS))


def _program(app: DesktopApp, display: str, stack: ExitStack) -> Driver:
    assert app.launch
    check_program(app.launch[0], app.folder)
    if display == "current" and sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise _no_display()
    return stack.enter_context(Hosts(display)).open(app, Deadline.after(_STARTUP_SECONDS))


def _no_display() -> Unavailable:
    return Unavailable(
        "there is no display to show the app on: DISPLAY is not set",
        "record from a desktop session, or name a display with --display :N",
    )
