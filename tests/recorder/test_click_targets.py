"""A look at Calc while it changes sheets shows the document, and no sheet in it."""

from types import SimpleNamespace

import pytest

from runner.display.x11 import TopLevel
from runner.display.x11.inputs import InputEvent
from runner.drivers.desktop.click_snapshot import ClickSnapshot
from runner.drivers.desktop.input_interpreter import InputInterpreter
from runner.drivers.desktop.typing_tracker import TypingTracker
from runner.ui.elements import Box, Element, Snapshot, SnapshotNode

BOX = Box(0, 0, 800, 600)
WINDOW = Element(handle="window", role="window", name="Orders", box=BOX)
DOCUMENT = Element(handle="document", role="document", name="", box=BOX)
CELL = Element(handle="sheet@A3", role="cell", name="A3", box=Box(0, 40, 80, 20))
BUTTON = Element(handle="button", role="button", name="Close", box=Box(0, 40, 80, 20))


@pytest.mark.parametrize(
    ("there_now", "clicked", "by_position"),
    [(CELL, CELL, False), (None, DOCUMENT, True), (BUTTON, DOCUMENT, True)],
    ids=["the cell", "no answer", "what the click brought up"],
)
def test_a_click_in_a_document_keeps_its_cell_or_its_place(there_now, clicked, by_position):
    window = TopLevel(
        id=1,
        pid=None,
        title="Orders",
        box=BOX,
        transient_for=None,
        modal=False,
        popup=False,
        viewable=True,
        shadow=(),
    )
    look = ClickSnapshot(Snapshot((SnapshotNode(WINDOW, (SnapshotNode(DOCUMENT),)),)), {1: window})
    observer = SimpleNamespace(
        earlier=look,
        later=look,
        earlier_is_outdated=False,
        element_at=lambda x, y: there_now,
        expect_change=lambda: None,
    )
    typing = TypingTracker(lambda field: None, lambda: True)
    interpreter = InputInterpreter(observer, typing, is_quiet=lambda: True)
    [click] = interpreter.interpret(InputEvent("press", 1, "left", point=(40, 50)))
    assert (click.element, click.drawn, click.point) == (clicked, by_position, (40, 50))
