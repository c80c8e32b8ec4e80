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


def obey_files():
    """A file named after a signal makes it send itself that signal."""
    for name in ("SIGSTOP", "SIGKILL"):
        if Path(name).exists():
            Path(name).unlink()
            os.kill(os.getpid(), signal.Signals[name])
    return True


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
        entry = Gtk.Entry()
        entry.connect("changed", lambda entry, name=name: record(name, entry.get_text()))
        if name == "Payee":
            entry.set_completion(completion("Kestrel Freight", "Kestrel Logistics"))
        grid.attach(Gtk.Label(label=f"{name}:"), 0, line, 1, 1)
        grid.attach(entry, 1, line, 1, 1)
    return grid


def completion(*words):
    store = Gtk.ListStore(str)
    for word in words:
        store.append([word])
    made = Gtk.EntryCompletion(model=store)
    made.set_text_column(0)
    return made


def menu_button():
    item, menu = Gtk.MenuItem(label="Export", visible=True), Gtk.Menu()
    item.connect("activate", lambda _: record("click", "Export"))
    menu.append(item)
    return Gtk.MenuButton(label="More", popup=menu)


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
    menu_button(),
    button("Twin", twin),
    button("Ask", ask),
    button("Quit", lambda: os._exit(0)),
    button("Freeze", lambda: os.kill(os.getpid(), signal.SIGSTOP)),
):
    column.add(child)
window.add(column)
window.connect("destroy", Gtk.main_quit)
window.show_all()
GLib.timeout_add(200, obey_files)
Gtk.main()
