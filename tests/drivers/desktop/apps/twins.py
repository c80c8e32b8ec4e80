"""A GTK 3 app that gains a second Book button when asked, and tells the accessibility bus nothing.

Its argument is a folder of two pipes. A byte in `ask` is a command, and one in `done` confirms it.
`a` adds a twin. `b` does too, but holds the layout back briefly, as happens in a busy app, and `h`
holds it back until `r` releases it.
"""

import os
import sys

import gi

gi.require_version("Gtk", "3.0")

from gi.repository import GLib, Gtk  # noqa: E402

ask, done = (os.open(f"{sys.argv[1]}/{name}", os.O_RDWR) for name in ("ask", "done"))
holds = []


def obey(*_):
    command = os.read(ask, 1)
    if command == b"r":
        release()
    else:
        column.pack_start(Gtk.Button(label="Book", visible=True), False, False, 0)
    if command in b"bh":
        # Ahead of the layout, and behind the bus's requests.
        holds.append(GLib.idle_add(lambda: True, priority=GLib.PRIORITY_HIGH_IDLE))
        confirm()
    else:
        window.add_tick_callback(lambda *_: GLib.idle_add(confirm) and False)
    if command == b"b":
        GLib.timeout_add(150, release)
    return True


def release():
    GLib.source_remove(holds.pop())


def confirm():
    os.write(done, b".")


window = Gtk.Window(title="Twins", default_height=300)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
column.add(Gtk.Button(label="Book"))
window.add(column)
window.show_all()
GLib.io_add_watch(ask, GLib.PRIORITY_DEFAULT, GLib.IO_IN, obey)
Gtk.main()
