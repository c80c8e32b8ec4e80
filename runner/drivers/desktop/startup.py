"""Waiting for an app's first window, and saying why none came."""

from runner.base import clock
from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.drivers.desktop.app_process import AppProcess, ending
from runner.drivers.driver import NoAnswer

# An app with a window that has not joined the bus by then is driven by position alone.
_ACCESSIBLE_SECONDS = 2.0


def await_window(program: AppProcess, deadline: Deadline) -> None:
    shown_at = None
    try:
        while not deadline.passed:
            joined = program.join(deadline)
            if any(window.viewable or not program.child for window in program.windows(deadline)):
                shown_at = shown_at or clock.now()
                if joined or (not program.pid and clock.now() > shown_at + _ACCESSIBLE_SECONDS):
                    return
            if program.child and not program.child.alive():
                raise _ended_early(program)
            program.link.ask("wait", Deadline.after(5), app=None, seconds=0.02)
    except NoAnswer:
        pass
    if not shown_at:
        raise _no_window(program, deadline)


def _ended_early(program: AppProcess) -> Unavailable:
    assert program.child
    code = program.child.poll()
    hints = program.child.errors().strip().splitlines()[-5:]
    if code == 0:
        hints.append("if it handed over to a copy that was running already, use attach")
    return Unavailable(
        f"the app {program.app.name} {ending(code)} before it showed a window", *hints
    )


def _no_window(program: AppProcess, deadline: Deadline) -> Unavailable:
    if program.child:
        return Unavailable(
            f"the app {program.app.name} showed no window in {deadline}",
            *program.child.errors().strip().splitlines()[-5:],
            "if it is slow to start, give it a longer startup",
        )
    running = program.link.ask("applications", Deadline.after(5), named=True)
    names = sorted({entry["name"] for entry in running if entry["name"]})
    return Unavailable(
        f'no application named "{program.app.attach}" had a window in {deadline}',
        f"running: {', '.join(names)}"
        if names
        else "nothing runs on this display; for your own desktop, use --display current",
    )
