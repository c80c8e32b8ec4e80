"""Waiting until an app is ready for its first step, and saying why it never was."""

from contextlib import suppress

from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.display.top_level import TopLevel, WindowTraits
from runner.drivers.desktop import java_wrapper
from runner.drivers.desktop.app_process import AppProcess, ending
from runner.drivers.desktop.wayland_limits import USE_X11
from runner.drivers.driver import NoAnswer
from runner.process import activity
from runner.process.activity import WaitResult
from runner.process.child import ChildProcess

# An app with a window that has not joined the bus by then is driven by position alone.
_ACCESSIBLE_SECONDS = 2.0
# A program that has loaded none of these is not about to join the bus.
_BUS_LIBRARIES = ("libdbus", "libgio", "libatk", "libatspi")
# What only looks like a splash screen is the app itself, once the app has been idle for this long.
_SPLASH_IDLE_SECONDS = 4.0
# An app that is slow to start has finished loading once it has been idle for this long.
_LOADED_SECONDS = 0.15
# The most seconds to wait for that, since some apps are never idle.
_LOADING = 2.0
# After a splash screen it is this share of `startup`, so that a large document can be given longer.
_SHARE_LOADING_AFTER_SPLASH = 1 / 3
_LOOK_SECONDS = 0.02


def await_window(process: AppProcess, deadline: Deadline) -> None:
    startup = _Startup(process, deadline)
    with suppress(NoAnswer):
        while not deadline.passed:
            if startup.is_ready():
                return
            if process.child and not process.child.alive():
                raise _ended_early(process)
            process.bridge.ask("wait", Deadline.after(5), app=None, seconds=_LOOK_SECONDS)
    if startup.shows_only_splash:
        raise Unavailable(
            f"the app {process.app.name} showed only its splash screen in {deadline}",
            "if it is slow to start, give it a longer startup",
        )
    if not startup.has_shown:
        raise _no_window(process, deadline)


class _Startup:
    def __init__(self, process: AppProcess, deadline: Deadline) -> None:
        self._process, self._deadline = process, deadline
        self.has_shown = self.shows_only_splash = False
        self._had_splash = False
        self._splash_idle = Deadline.after(_SPLASH_IDLE_SECONDS)
        self._joining: Deadline | None = None

    def is_ready(self) -> bool:
        process, deadline = self._process, self._deadline
        joined = process.join(deadline)
        shown = [w for w in process.windows(deadline) if w.viewable or not process.child]
        self.has_shown |= bool(shown)
        if process.child and self._is_behind_splash(shown):
            return False
        if not shown or not (joined or self._has_no_tree(shown[-1])):
            return False
        if not process.child:
            return True
        self._await_loading(shown[-1])
        if joined and self._had_splash:
            # A large app builds its tree when it is first read. That is part of its start, and
            # should not count against the first step's timeout.
            process.ask("find", deadline, target={"role": "menubar"}, limit=0)
        # A launcher's window may have given way to the app's.
        return any(process.x.windows.get(window.id, deadline) for window in shown)

    def _is_behind_splash(self, shown: list[TopLevel]) -> bool:
        process = self._process
        traits = [process.x.windows.traits(window.id, self._deadline) for window in shown]
        self.shows_only_splash = bool(traits) and all(each.splash for each in traits)
        if not any(map(_may_be_splash, traits)):
            self._splash_idle = Deadline.after(_SPLASH_IDLE_SECONDS)
            return False
        self._had_splash = True
        if self.shows_only_splash or process.works_for(_LOOK_SECONDS):
            self._splash_idle = Deadline.after(_SPLASH_IDLE_SECONDS)
        return not self._splash_idle.passed

    def _has_no_tree(self, window: TopLevel) -> bool:
        if self._process.pid:
            return False
        self._joining = self._joining or Deadline.after(_ACCESSIBLE_SECONDS)
        may_join = not window.pid or activity.has_loaded(window.pid, _BUS_LIBRARIES) is not False
        return self._joining.passed or not may_join

    def _await_loading(self, window: TopLevel) -> None:
        """A window may show before its document is in it, and drop the keys that come till then."""
        process, deadline = self._process, self._deadline
        soon = deadline.within(activity.MOST_WAIT)
        rests = not window.pid or process.x.windows.await_rest(window.pid, soon) is WaitResult.IDLE
        if self._had_splash or not rests:
            after_splash = deadline.seconds * _SHARE_LOADING_AFTER_SPLASH
            end = deadline.within(after_splash if self._had_splash else _LOADING)
            while process.works_for(_LOADED_SECONDS) and not end.passed:
                continue


def _may_be_splash(traits: WindowTraits) -> bool:
    """Few say that they are. A main window that draws its own frame has a modern toolkit."""
    return traits.splash or (traits.frameless and not (traits.in_taskbar and traits.answers_ping))


def _last_errors(child: ChildProcess) -> list[str]:
    return java_wrapper.without_java_notice(child.errors().strip().splitlines())[-5:]


def _ended_early(process: AppProcess) -> Unavailable:
    assert process.child
    code = process.child.poll()
    hints = _last_errors(process.child)
    if java_wrapper.blames_wrapper(process.child.errors()):
        hints.append(java_wrapper.HOW_TO_TURN_OFF)
    if code and process.x.is_wayland:
        hints.append(f"if it runs only on X11, {USE_X11}")
    if code == 0:
        hints.append("if it handed over to a copy that was running already, use attach")
    return Unavailable(
        f"the app {process.app.name} {ending(code)} before it showed a window", *hints
    )


def _no_window(process: AppProcess, deadline: Deadline) -> Unavailable:
    if process.child:
        return Unavailable(
            f"the app {process.app.name} showed no window in {deadline}",
            *_last_errors(process.child),
            "if it is slow to start, give it a longer startup",
        )
    running = process.bridge.ask("applications", Deadline.after(5), named=True)
    names = sorted({entry["name"] for entry in running if entry["name"]})
    return Unavailable(
        f'no application named "{process.app.attach}" had a window in {deadline}',
        f"running: {', '.join(names)}"
        if names
        else "nothing runs on this display; for your own desktop, use --display current",
    )
