"""Calc may change in the middle of a look. Stand-ins do so at just that moment."""

import subprocess
from pathlib import Path

from tests.conformance.order_form import toolkit_python

ROOT = Path(__file__).parents[3]
# These scripts are for the Python that runs the bridge.
PREAMBLE = """
import sys
from types import ModuleType

sys.modules["runner"] = ModuleType("runner")
sys.modules["runner"].__path__ = [sys.argv[1]]
"""
# The sheet says of its place what one does that was replaced by a change of sheets.
REPLACED = """
from runner.drivers.desktop.atspi.sheets import CalcSheet
from runner.drivers.driver import NotReady

class Replaced(dict):
    app = box = None
    parent = property(lambda self: self)

node = Replaced(on_screen=(-(2**31), -(2**31), 0, 0))
sheet = CalcSheet(node)
sheet.panes = [node]
try:
    sheet.cells_in_view()
except NotReady as error:
    print(error)
"""
# The pointer comes over the window between the measuring of the canvas and that of a cell.
SHIFTED = """
from runner.drivers.desktop.atspi.application import Application
from runner.drivers.desktop.atspi.constants import kind
from runner.drivers.desktop.atspi.nodes import AccessibleNode
from runner.drivers.desktop.atspi.office import again_if_shifted, find_canvases

class Calc(Application):
    toolkit, forgotten_height = "gtk3", 25

    def _fetch(self, asked):
        for reference, prop in asked:
            top = {"widget": 44, "canvas": 44, "cell": 222}[reference]
            top -= 0 if reference == "widget" else self.forgotten_height
            self.known[prop][reference] = (0, top, 77, 20)

def top_of_cell(app):
    app.known["on_screen"].clear()
    canvas = AccessibleNode(app, "canvas", AccessibleNode(app, "widget", None), kind("ROOT_PANE"))
    find_canvases([canvas])
    canvas.box
    app.forgotten_height = 0
    return AccessibleNode(app, "cell", canvas).box.y

print(top_of_cell(Calc(None, "")), again_if_shifted(top_of_cell)(Calc(None, "")))
"""


def printed_by(script):
    command = [toolkit_python(), "-Ic", PREAMBLE + script, ROOT / "runner"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_a_look_at_a_replaced_sheet_is_not_ready_and_does_not_end_the_bridge():
    assert printed_by(REPLACED) == "Calc is changing to another sheet"


def test_a_look_during_which_the_canvas_shifts_is_taken_again():
    assert printed_by(SHIFTED).split() == ["247", "222"]
