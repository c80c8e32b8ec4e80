"""A small GTK app. It draws what is typed in green, and appends what it receives to a file."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import GLib, Gtk  # noqa: E402

IS_3 = sys.argv[1] == "3"
STYLE = b"entry, entry text, .echo {color: #0f0; font: bold 20px sans-serif;}"


def record(text):
    with Path(sys.argv[2]).open("a", encoding="utf-8") as file:
        file.write(f"{text}\n")


def add(widget, caption=None):
    if caption:
        add(Gtk.Label(label=caption, mnemonic_widget=widget))
    (column.add if IS_3 else column.append)(widget)
    return widget


def sign_in(_):
    record(password.get_text())
    echo.set_text(f"Hello {password.get_text()}")
    token.set_text(password.get_text())


window = Gtk.Window(title="Account", default_width=520)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=8)
password = add(Gtk.Entry(visibility=False), "Password")
token = add(Gtk.Entry(), "Token")
echo = add(Gtk.Label())
echo.get_style_context().add_class("echo")
add(Gtk.Button(label="Sign in")).connect("clicked", sign_in)
for name in ("Dropbox", "Sendgrid", "Delete account"):
    add(Gtk.Button(label=name)).connect("clicked", lambda button: record(button.get_label()))
style = Gtk.CssProvider()
style.load_from_data(STYLE)
if IS_3:
    Gtk.StyleContext.add_provider_for_screen(window.get_screen(), style, 800)
    window.add(column)
    window.show_all()
else:
    Gtk.StyleContext.add_provider_for_display(window.get_display(), style, 800)
    window.set_child(column)
    window.present()
GLib.MainLoop().run()
