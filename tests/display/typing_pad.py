"""A GTK text area. It prints its text when F5 is pressed, and each click, as lines of JSON."""

import json

import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})

from gi.repository import Gdk, Gtk  # noqa: E402


def say(event, value):
    print(json.dumps([event, value]), flush=True)


def pressed(_, event):
    if event.keyval == Gdk.KEY_F5:
        say("text", view.get_buffer().props.text)
        view.get_buffer().set_text("")


view = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
view.connect("key-press-event", pressed)
view.connect("button-press-event", lambda _, e: say(e.type.value_nick, [e.button, e.x, e.y]))
window = Gtk.Window(title="Pad – é", child=view, default_width=500, default_height=300)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
