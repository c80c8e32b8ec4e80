"""Java can sleep on input that it has taken off the socket, until anything else arrives there.

It does so rarely, and only on a busy machine, so a stand-in does it here every time.
"""

import json
import sys

APP = """
from Xlib import X, display

screen = display.Display()
window = screen.screen().root.create_window(
    0, 0, 300, 200, 0, X.CopyFromParent, event_mask=X.KeyReleaseMask
)
window.set_wm_name("Sleeper")
window.map()
while screen.next_event().type != X.KeyRelease:
    continue
screen.next_event()
open("taken.txt", "w").close()
while True:
    screen.next_event()
"""


def test_an_app_that_sleeps_on_its_input_is_woken(run, tmp_path):
    (tmp_path / "app.py").write_text(APP)
    result = run(f"""
        apps: {{app: {{launch: {json.dumps([sys.executable, "app.py"])}}}}}
        steps:
          - {{act: press, value: Enter, expect: {{file: taken.txt}}}}
    """)
    assert result.status == "passed", str(result.error)
