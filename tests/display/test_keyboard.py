import os
import signal
import subprocess

import pytest

from runner.base.clock import Deadline
from runner.base.errors import Failed
from runner.display.x11 import XSession
from runner.display.x11.connection import Connection
from runner.display.x11.xkb import KeyboardLocks, State
from runner.ui.keys import parse_chord
from tests.support.waiting import soon

ASCII = "".join(map(chr, range(32, 127)))
TEXT = f"ÉÑß żółć 東京 😀 Привет\n\t{ASCII}"
# Several times as many as there are unused keys.
MANY = "".join(map(chr, range(0x4E00, 0x4E50)))
CAPS_LOCK = 2


def keymap_of(desktop):
    return subprocess.check_output(["xkbcomp", desktop.display, "-"], env=desktop.env)


@pytest.mark.parametrize("layout", ["us", "de", "fr", "us,ru", "ru"])
def test_typing_is_exact_under_any_layout_and_lock(desktop, x, open_pad, layout):
    subprocess.run(["setxkbmap", layout], env=desktop.env, check=True)
    pad = open_pad()
    other = Connection(desktop.env, soon())
    locks = other.call(lambda: KeyboardLocks(other), soon())
    groups = range(layout.count(",") + 1)
    for state in (State(0, lock, group) for lock in (0, CAPS_LOCK) for group in groups):
        other.call(lambda state=state: (locks.set(*state[1:]), other.display.sync()), soon())
        x.keyboard.type("replaced", soon())
        x.keyboard.press(parse_chord("Ctrl+A"), soon())
        x.keyboard.type(TEXT + MANY, soon())
        assert pad.take_text() == TEXT + MANY
        assert other.call(locks.read, soon()) == state
    other.close()


def test_a_frozen_app_later_reads_a_true_beginning_of_the_text(x, open_pad):
    pad = open_pad()
    os.kill(pad.child.pid, signal.SIGSTOP)
    with pytest.raises(Failed, match="did not read the keys"):
        x.keyboard.type(MANY, Deadline.after(1))
    os.kill(pad.child.pid, signal.SIGCONT)
    typed = pad.take_text()
    assert typed
    assert MANY.startswith(typed)


def test_the_keymap_is_left_as_found_also_after_a_run_that_never_closed(desktop, x, open_pad):
    pad = open_pad()
    before = keymap_of(desktop)
    x.keyboard.type(MANY, soon())
    assert pad.take_text() == MANY
    assert keymap_of(desktop) != before
    with XSession(desktop) as later:
        later.keyboard.type(TEXT, soon())
    assert pad.take_text() == TEXT
    assert keymap_of(desktop) == before


def test_no_key_is_sent_of_a_text_that_cannot_be_typed_or_to_another_window(x, open_pad):
    behind, front = open_pad(), open_pad()
    with pytest.raises(Failed, match=r"U\+001B"):
        x.keyboard.type("a\x1bb", soon())
    with pytest.raises(Failed, match="another window"):
        x.keyboard.type("abc", soon(), behind.window.id)
    assert front.take_text() == ""


def test_the_window_manager_takes_no_shortcut_from_the_app(x, open_pad):
    open_pad()
    front = open_pad()
    for chord in ("Alt+F4", "Alt+Tab", "Meta+D", "Ctrl+Alt+Right"):
        x.keyboard.press(parse_chord(chord), soon())
    x.keyboard.type("still here", soon(), front.window.id)
    assert front.take_text().endswith("still here")
