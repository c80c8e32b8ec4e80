"""A GTK 3 window: `form`, `clock` (shows the time a moment after each click), or N widgets."""

import random
import sys
import time

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

grid, status = Gtk.Grid(), Gtk.Label()
if sys.argv[1] == "form":
    for row in range(10):
        entry, button = Gtk.Entry(), Gtk.Button(label=f"Add {row}")
        button.connect("clicked", lambda _, e=entry: status.set_text(f"Added {e.get_text()}"))
        caption = Gtk.Label(label=f"Field {row}", mnemonic_widget=entry)
        for column, widget in enumerate((caption, entry, button)):
            grid.attach(widget, column, row, 1, 1)
    grid.attach(status, 0, 10, 3, 1)
elif sys.argv[1] == "clock":

    def start(_: Gtk.Button) -> None:
        status.set_text("Waiting")
        GLib.timeout_add(random.randrange(150, 300), lambda: status.set_text(f"At {time.time()}"))

    button = Gtk.Button(label="Start")
    button.connect("clicked", start)
    grid.attach(button, 0, 0, 1, 1)
    grid.attach(status, 0, 1, 1, 1)
else:
    for row in range(int(sys.argv[1]) // 2):
        grid.attach(Gtk.Label(label=f"Item {row}"), 0, row, 1, 1)
        grid.attach(Gtk.Button(label=f"Open {row}"), 1, row, 1, 1)
scrolled = Gtk.ScrolledWindow()
scrolled.add(grid)
window = Gtk.Window(title="Widgets", default_width=600, default_height=600)
window.add(scrolled)
window.connect("map-event", lambda *_: print("shown", flush=True))
window.show_all()
Gtk.main()
