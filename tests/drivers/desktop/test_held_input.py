"""Apps that answer no ping, and fall behind their input.

Real ones do so rarely, and only on a busy machine, so stand-ins do it here every time.
"""

import json
import sys

WINDOW = """
from Xlib import X, display

screen = display.Display()
window = screen.screen().root.create_window(
    0, 0, 300, 200, 0, X.CopyFromParent, event_mask=X.KeyReleaseMask
)
window.set_wm_name("Sleeper")
window.map()
while screen.next_event().type != X.KeyRelease:
    continue
"""
# Java can sleep on input that it has taken off the socket, until anything else arrives there.
ASLEEP = """
screen.next_event()
open("taken.txt", "w").close()
while True:
    screen.next_event()
"""
# Neither idle nor using the processor, as on a slow disk: the child cannot start, and so the
# parent waits for it in the kernel.
BLOCKED = """
import os

os.mkfifo("never")
opening = (os.POSIX_SPAWN_OPEN, 9, "never", os.O_RDONLY, 0)
os.posix_spawnp("true", ["true"], os.environ, file_actions=[opening])
"""


def test_an_app_that_sleeps_on_its_input_is_woken(run, tmp_path):
    (tmp_path / "app.py").write_text(WINDOW + ASLEEP)
    result = run(f"""
        apps: {{app: {{launch: {json.dumps([sys.executable, "app.py"])}}}}}
        steps:
          - {{act: press, value: Enter, expect: {{file: taken.txt}}}}
    """)
    assert result.status == "passed", str(result.error)


def test_input_that_an_app_has_not_got_to_by_the_timeout_does_not_pass(run, tmp_path):
    (tmp_path / "app.py").write_text(WINDOW + BLOCKED)
    result = run(f"""
        apps: {{app: {{launch: {json.dumps([sys.executable, "app.py"])}}}}}
        steps:
          - {{act: press, value: Enter, timeout: 3s}}
    """)
    assert result.status == "uncertain"
    assert "frozen or busy" in str(result.error)
