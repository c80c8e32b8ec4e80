"""A window with a caret, a clock that never stops, and a total."""

import sys
import time

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

window, box = Gtk.Window(title="Till", resizable=False), Gtk.VBox(spacing=8, border_width=12)
clock, total = Gtk.Label(halign=Gtk.Align.START), Gtk.Label(label=f"Total {sys.argv[1]}")
entry = Gtk.Entry(width_chars=30)
entry.connect("changed", lambda _: total.set_text(f"Total {entry.get_text()}"))
for widget in (entry, clock, total):
    box.add(widget)
window.add(box)


def tick():
    clock.set_text(f"Time {time.time_ns() % 10**6:06}")
    return True


tick()
GLib.timeout_add(70, tick)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
