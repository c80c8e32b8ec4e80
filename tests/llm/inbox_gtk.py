"""The inbox as a GTK 3 program. Its arguments: the file that it records to, and its options."""

import json
import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")

from gi.repository import Gtk  # noqa: E402

options = json.loads(Path(sys.argv[2]).read_text())
status = Gtk.Label(label="Ready")
memo, password = Gtk.Entry(), Gtk.Entry(visibility=False)


def button(label, said):
    def clicked(_):
        text = said() if callable(said) else said
        with Path(sys.argv[1]).open("a") as record:
            print(text, file=record)
        status.set_text(text)

    widget = Gtk.Button(label=label)
    widget.connect("clicked", clicked)
    return widget


def box(*children, orientation=Gtk.Orientation.HORIZONTAL):
    widget = Gtk.Box(orientation=orientation, spacing=8)
    for child in children:
        widget.add(child)
    return widget


def field(caption, entry):
    return box(Gtk.Label(label=caption, mnemonic_widget=entry), entry)


rows = Gtk.ListBox(selection_mode=Gtk.SelectionMode.NONE)
for number, supplier in options["rows"]:
    opener = button("Details", f"Opened {number}")
    rows.add(box(Gtk.Label(label=number), Gtk.Label(label=supplier), opener))
banner = button("Got it", "Banner closed")
banner.connect("clicked", lambda _: banner.hide())
window = Gtk.Window(title="Inbox")
window.add(
    box(
        *([banner] if options["banner"] else []),
        Gtk.Label(label=options["note"]),
        rows,
        field("Memo", memo),
        field("Password", password),
        box(
            button("Book", lambda: f"Booked {memo.get_text()}".strip()),
            button("Delete account", "Account deleted"),
        ),
        status,
        orientation=Gtk.Orientation.VERTICAL,
    )
)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
