"""Calc replaces a sheet's object when it changes sheets, and may do so in the middle of a look."""

import subprocess
from pathlib import Path

from tests.conformance.order_form import toolkit_python

ROOT = Path(__file__).parents[3]
# For the Python that runs the bridge. The sheet says of its place what a replaced one does.
LOOK = """
import sys
from types import ModuleType

sys.modules["runner"] = ModuleType("runner")
sys.modules["runner"].__path__ = [sys.argv[1]]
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


def test_a_look_at_a_replaced_sheet_is_not_ready_and_does_not_end_the_bridge():
    command = [toolkit_python(), "-Ic", LOOK, ROOT / "runner"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "Calc is changing to another sheet\n", done.stderr
