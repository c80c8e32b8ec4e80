import json
from pathlib import Path

import pytest

from runner.display.factory import open_desktop
from runner.display.x11 import XSession
from runner.process.supervisor import Supervisor
from runner.ui.keys import Chord
from tests.conformance.order_form import toolkit_python
from tests.support.waiting import eventually, soon


class Pad:
    """`typing_pad.py`, once its window has the keyboard."""

    def __init__(self, supervisor, desktop, x):
        script = Path(__file__).with_name("typing_pad.py")
        self.child = supervisor.spawn(
            [toolkit_python(), str(script)], env=desktop.app_environment()
        )
        self._x = x
        [self.window] = eventually(
            lambda: [w for w in x.windows.all(soon()) if w.pid == self.child.pid and w.viewable]
        )
        eventually(lambda: x.windows.active(soon()) == self.window.id)

    def events(self):
        return [json.loads(line) for line in self.child.output().split("\n")[:-1]]

    def take_text(self):
        def texts():
            return [value for event, value in self.events() if event == "text"]

        before = len(texts())
        self._x.keyboard.press(Chord("F5"), soon())
        return eventually(lambda: texts()[before:])[0]


@pytest.fixture
def supervisor():
    with Supervisor() as made:
        yield made


@pytest.fixture
def desktop(supervisor):
    with open_desktop("private", supervisor, soon()) as made:
        yield made


@pytest.fixture
def x(desktop):
    with XSession(desktop) as made:
        yield made


@pytest.fixture
def open_pad(supervisor, desktop, x):
    return lambda: Pad(supervisor, desktop, x)
