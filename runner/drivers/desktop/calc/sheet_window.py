"""The window of a Calc sheet, which need not be the one in front if several documents are open."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from runner.base.clock import Deadline
from runner.display.top_level import TopLevel
from runner.drivers.desktop.actionability import InputPreparer
from runner.drivers.desktop.app_process import fair
from runner.drivers.desktop.window_match import window_like
from runner.drivers.driver import NotReady

_KEYBOARD_SECONDS = 2.0


def raise_sheet(preparer: InputPreparer, handle: str, deadline: Deadline) -> TopLevel:
    """`handle` is that of the sheet, or of one of its cells."""
    frame = preparer.process.ask("sheet_window", deadline, handle=handle)["window"]
    return preparer.raised(window_like(preparer.process, frame, deadline), deadline)


@contextmanager
def in_front(preparer: InputPreparer, handle: str, deadline: Deadline) -> Iterator[None]:
    """Calc offers the selection of the document that last had the keyboard, and of no other."""
    process = preparer.process
    look = partial(process.ask, "sheet_window", deadline, handle=handle)
    if look()["is_only_document"]:
        yield
        return
    front = preparer.current(deadline)
    raise_sheet(preparer, handle, deadline)
    try:
        # Calc changes documents a moment after the window manager has changed windows.
        if not any(look()["has_keyboard"] for _ in process.looks(deadline, _KEYBOARD_SECONDS)):
            raise NotReady(
                "with several documents open, a sheet is read only while it has the keyboard",
                "finish any entry, and click one of its cells first",
            )
        yield
    finally:
        preparer.raised(front, fair(deadline))
