"""Stands in for a desktop's screen saver on the session bus. SIGUSR1 locks the screen."""

import signal

from gi.repository import Gio, GLib

NAME, PATH = "org.gnome.ScreenSaver", "/org/gnome/ScreenSaver"
INTERFACE = f"""<node><interface name="{NAME}">
  <method name="GetActive"><arg type="b" direction="out"/></method>
</interface></node>"""
state = {"locked": False}


def get_active(*call):
    call[-1].return_value(GLib.Variant("(b)", [state["locked"]]))


def lock():
    state["locked"] = True
    bus.emit_signal(None, PATH, NAME, "ActiveChanged", GLib.Variant("(b)", [True]))


bus = Gio.bus_get_sync(Gio.BusType.SESSION)
bus.register_object(PATH, Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0], get_active)
GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR1, lock)
Gio.bus_own_name_on_connection(bus, NAME, 0, lambda *_: print("ready", flush=True), None)
GLib.MainLoop().run()
