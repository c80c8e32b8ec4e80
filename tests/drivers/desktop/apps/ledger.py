"""A GTK 3 app for hard cases. Its arguments: the record, and how many rows its table has."""

import json
import os
import signal
import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")

from gi.repository import GLib, Gtk  # noqa: E402


def record(*event):
    with Path(sys.argv[1]).open("a", encoding="utf-8") as file:
        file.write(json.dumps(event) + "\n")


def button(label, action=None):
    def clicked(_):
        record("click", label)
        if action:
            action()

    made = Gtk.Button(label=label)
    made.connect("clicked", clicked)
    return made


def signal_self(number, after_ms=0):
    if after_ms:
        return lambda: GLib.timeout_add(after_ms, os.kill, os.getpid(), number)
    return lambda: os.kill(os.getpid(), number)


def ask():
    dialog = Gtk.MessageDialog(transient_for=window, text="Sure?", buttons=Gtk.ButtonsType.YES_NO)
    record("answer", dialog.run() == Gtk.ResponseType.YES)
    dialog.destroy()


def twin():
    # Packing, unlike adding, tells the accessibility bus nothing.
    column.pack_start(button("Book"), False, False, 0)
    column.show_all()


def fields():
    """Captions tied to no field, in the order given by the environment."""
    grid = Gtk.Grid()
    for line, name in enumerate(os.environ.get("CAPTIONS", "Memo").split(",")):
        entry = Gtk.Entry(visibility=name != "PIN")
        entry.connect("changed", lambda entry, name=name: record(name, entry.get_text()))
        grid.attach(Gtk.Label(label=f"{name}:"), 0, line, 1, 1)
        grid.attach(entry, 1, line, 1, 1)
    return grid


def table():
    store = Gtk.ListStore(str, bool)
    for number in range(1, int(sys.argv[2]) + 1):
        store.insert_with_valuesv(-1, [0], [f"Entry {number}"])
    view, paid = Gtk.TreeView(model=store, fixed_height_mode=True), Gtk.CellRendererToggle()
    paid.connect("toggled", lambda _, path: toggle(store[path]))
    for heading in (
        Gtk.TreeViewColumn("Entry", Gtk.CellRendererText(), text=0),
        Gtk.TreeViewColumn("Paid", paid, active=1),
    ):
        heading.set_sizing(Gtk.TreeViewColumnSizing.FIXED)
        heading.set_fixed_width(150)
        view.append_column(heading)
    view.connect("row-activated", lambda _, path, __: record("open", store[path][0]))
    scrolled = Gtk.ScrolledWindow(height_request=200)
    scrolled.add(view)
    return scrolled


def toggle(row):
    row[1] = not row[1]
    record("paid", row[0])


GLib.set_prgname("ledger")
record("home", os.environ["HOME"])
window = Gtk.Window(title="Ledger", default_width=400)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for child in (
    table(),
    fields(),
    button("Book"),
    button("Twin", twin),
    button("Ask", ask),
    button("Quit", lambda: os._exit(0)),
    button("Freeze", signal_self(signal.SIGSTOP)),
    button("Freeze soon", signal_self(signal.SIGSTOP, 300)),
    button("Crash soon", signal_self(signal.SIGKILL, 300)),
):
    column.add(child)
window.add(column)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
