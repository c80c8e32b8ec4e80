"""Waiting for an app's first window, and saying why none came."""

from runner.base import clock
from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.drivers.desktop.app_process import AppProcess, ending
from runner.drivers.driver import NoAnswer

# An app with a window that has not joined the bus by then is driven by position alone.
_ACCESSIBLE_SECONDS = 2.0


def await_window(process: AppProcess, deadline: Deadline) -> None:
    shown_at = None
    try:
        while not deadline.passed:
            joined = process.join(deadline)
            if any(window.viewable or not process.child for window in process.windows(deadline)):
                shown_at = shown_at or clock.now()
                if joined or (not process.pid and clock.now() > shown_at + _ACCESSIBLE_SECONDS):
                    return
            if process.child and not process.child.alive():
                raise _ended_early(process)
            process.bridge.ask("wait", Deadline.after(5), app=None, seconds=0.02)
    except NoAnswer:
        pass
    if not shown_at:
        raise _no_window(process, deadline)


def _ended_early(process: AppProcess) -> Unavailable:
    assert process.child
    code = process.child.poll()
    hints = process.child.errors().strip().splitlines()[-5:]
    if code == 0:
        hints.append("if it handed over to a copy that was running already, use attach")
    return Unavailable(
        f"the app {process.app.name} {ending(code)} before it showed a window", *hints
    )


def _no_window(process: AppProcess, deadline: Deadline) -> Unavailable:
    if process.child:
        return Unavailable(
            f"the app {process.app.name} showed no window in {deadline}",
            *process.child.errors().strip().splitlines()[-5:],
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
