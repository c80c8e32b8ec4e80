"""Does one thing that the person at a GNOME session would do. The first argument names it."""

import itertools
import sys
import time
from xml.etree import ElementTree

import pyatspi
from gi.repository import Gio, GLib

_DISPLAYS = "org.gnome.Mutter.DisplayConfig"
_BACK_END = "org.freedesktop.impl.portal.desktop.gnome"
_INPUT = "org.gnome.Mutter.RemoteDesktop"
_FOR_NOW, _CAPS_LOCK, _F9, _F10 = 1, 58, 67, 68
_BUS = Gio.bus_get_sync(Gio.BusType.SESSION)


def _in_dialog(role, name):
    """Waits for the consent dialog, and for this control in it to be enabled."""

    def is_it(node):
        is_enabled = node.getState().contains(pyatspi.STATE_SENSITIVE)
        return node.getRoleName() == role and name in node.name and is_enabled

    while True:
        apps = [app for app in pyatspi.Registry.getDesktop(0) if "portal-gnome" in app.name]
        for window in (window for app in apps for window in app):
            is_shown = window.getState().contains(pyatspi.STATE_SHOWING)
            if is_shown and (found := pyatspi.findDescendant(window, is_it)):
                return found
        time.sleep(0.05)


def _press(name):
    _in_dialog("push button", name).queryAction().doAction(0)


def allow():
    switch = _in_dialog("check box", "Allow remote interaction")
    switch.queryAction().doAction(0)
    # It is on only once it has slid across.
    while not switch.getState().contains(pyatspi.STATE_CHECKED):
        time.sleep(0.05)
        switch.clearCache()
    _press("Share")


def share_only_the_screen():
    _press("Share")


def cancel():
    _press("Cancel")


def keep_on_top():
    """Always on Top, and then back to the window before, by the keys of `gnome_session.py`."""
    _type(_F9, _F10)


def press_caps_lock():
    _type(_CAPS_LOCK)


def _type(*codes):
    path = "/" + _INPUT.replace(".", "/")
    (session,) = _call(_INPUT, path, _INPUT, "CreateSession")
    _call(_INPUT, session, f"{_INPUT}.Session", "Start")
    for code, is_down in itertools.product(codes, (True, False)):
        key = GLib.Variant("(ub)", (code, is_down))
        _call(_INPUT, session, f"{_INPUT}.Session", "NotifyKeyboardKeycode", key)
    _call(_INPUT, session, f"{_INPUT}.Session", "Stop")


def stop_sharing():
    """Only GNOME Shell has the indicator for it, so the portal's back end is told directly."""
    path = "/org/freedesktop/portal/desktop/session"
    # Below that come the program's name, and then the session's.
    for _ in range(2):
        (xml,) = _call(_BACK_END, path, "org.freedesktop.DBus.Introspectable", "Introspect")
        path += "/" + ElementTree.fromstring(xml).find("node").get("name")
    try:
        _call(_BACK_END, path, "org.freedesktop.impl.portal.Session", "Close")
    except GLib.Error as error:
        # GNOME 43's back end can crash on this before it replies. The session ends all the same.
        if not error.matches(Gio.dbus_error_quark(), Gio.DBusError.NO_REPLY):
            raise


def _call(name, path, interface, method, arguments=None):
    return _BUS.call_sync(name, path, interface, method, arguments, None, 0, -1).unpack()


def set_up_screen(scale):
    """As in Settings."""

    def call(method, arguments=None):
        path = "/" + _DISPLAYS.replace(".", "/")
        return _call(_DISPLAYS, path, _DISPLAYS, method, arguments)

    serial, [((connector, *_), [(mode, *_)], _)], *_ = call("GetCurrentState")
    layout = [(0, 0, float(scale), 0, True, [(connector, mode, {})])]
    arguments = GLib.Variant("(uua(iiduba(ssa{sv}))a{sv})", (serial, _FOR_NOW, layout, {}))
    call("ApplyMonitorsConfig", arguments)


globals()[sys.argv[1]](*sys.argv[2:])
