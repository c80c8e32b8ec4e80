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
    # On Wayland, all windows have the same place.
    margin = _ALIKE if process.x.is_wayland else 1
    twins = [w for w in windows if w.title == best.title and offset(w) - offset(best) < margin]
    if twins[1:]:
        best = _twin_in_front(process, frame, twins, deadline)
    if offset(best) > _MOST_DECORATION and best.viewable:
        raise NotReady(
            f'the window "{frame["title"]}" is not on the screen where the app says it is',
        )
    return best


def _twin_in_front(
    process: AppProcess, frame: dict[str, Any], twins: list[TopLevel], deadline: Deadline
) -> TopLevel:
    """Input goes to the upper one of look-alikes, so that must be the one that is meant."""
    current = process.current_frame(deadline)
    is_current = current and current["handle"] == frame["handle"]
    is_wayland = process.x.is_wayland
    if is_current and (not is_wayland or process.x.windows.active(deadline) == twins[-1].id):
        return twins[-1]
    alike = "title and size" if is_wayland else "title, place and size"
    raise NotReady(
        f'the window "{frame["title"]}" cannot be told from one of the same {alike} '
        "unless it is in front",
        "close the other one first, or give their documents different names",
    )
