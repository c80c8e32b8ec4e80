"""Which of an app's windows on the display is a given window of its accessible tree."""

from typing import Any

from runner.base.clock import Deadline
from runner.display.top_level import TopLevel
from runner.drivers.desktop.app_process import AppProcess, content_box
from runner.drivers.driver import NotReady

# In pixels, all four sides together: what a frame and a title bar may add to a window.
_MOST_DECORATION = 200
# Two windows whose sizes differ by less than this cannot be told apart by size.
_ALIKE = 30


def window_like(process: AppProcess, frame: dict[str, Any] | None, deadline: Deadline) -> TopLevel:
    """The window behind an accessible one. Nothing links them but title and place."""
    windows = process.windows(deadline)
    if not windows:
        if process.child and not process.child.alive():
            raise process.gone()
        raise NotReady(f"the app {process.app.name} shows no window")
    if not frame or not frame["box"]:
        return windows[-1]
    if process.follow_scale(frame, windows):
        raise NotReady(f'the window "{frame["title"]}" has changed its scale')

    def offset(window: TopLevel) -> float:
        return min(
            float(sum(abs(a - b) for a, b in zip(box, frame["box"], strict=True)))
            for box in (window.box, content_box(window))
        )

    best = min(reversed(windows), key=lambda w: (w.title != frame["title"], offset(w)))
    if process.x.is_wayland:
        # There, all windows have the same place.
        twins = [w for w in windows if w.title == best.title and offset(w) - offset(best) < _ALIKE]
        if twins[1:]:
            best = _twin_in_front(process, frame, twins, deadline)
    else:
        # Of twins, `best` is the upper one, and input for the other would land in it.
        twins = [w for w in windows if w.title == best.title and offset(w) == offset(best)]
        if twins[1:] and not _is_current(process, frame, deadline):
            raise NotReady(
                f'the window "{frame["title"]}" cannot be told from one of the same title, place '
                "and size unless it is in front",
                "close the other one first, or give their documents different names",
            )
    if offset(best) > _MOST_DECORATION and best.viewable:
        raise NotReady(
            f'the window "{frame["title"]}" is not on the screen where the app says it is',
        )
    return best


def _twin_in_front(
    process: AppProcess, frame: dict[str, Any], twins: list[TopLevel], deadline: Deadline
) -> TopLevel:
    is_current = _is_current(process, frame, deadline)
    if is_current and process.x.windows.active(deadline) == twins[-1].id:
        return twins[-1]
    raise NotReady(
        f'on Wayland, the window "{frame["title"]}" cannot be told from one of the same '
        "title and size unless it is in front"
    )


def _is_current(process: AppProcess, frame: dict[str, Any], deadline: Deadline) -> bool:
    current = process.ask("windows", deadline)["current"]
    return bool(current and current["handle"] == frame["handle"])
