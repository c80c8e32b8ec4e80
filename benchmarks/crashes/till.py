"""A GTK window that appends each payment to a file, and confirms it a moment later."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

CONFIRM_MS = 40


def main(book: Path) -> None:
    entry, button, status = Gtk.Entry(), Gtk.Button(label="Pay"), Gtk.Label()
    caption = Gtk.Label(label="Invoice", mnemonic_widget=entry)

    def pay(_: Gtk.Button) -> None:
        with book.open("a") as file:
            file.write(entry.get_text() + "\n")
        GLib.timeout_add(CONFIRM_MS, status.set_text, f"Paid {entry.get_text()}")

    button.connect("clicked", pay)
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for widget in (caption, entry, button, status):
        box.add(widget)
    window = Gtk.Window(title="Till")
    window.add(box)
    window.show_all()
    Gtk.main()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
