"""The widgets about which GTK 4 tells too little, or too much."""

import gi

gi.require_version("Gtk", "4.0")

from gi.repository import GLib, Gtk  # noqa: E402

Gtk.init()
store = Gtk.ListStore(str)
store.append(["Entry 1"])
view = Gtk.TreeView(model=store)
view.append_column(Gtk.TreeViewColumn("Entry", Gtk.CellRendererText(), text=0))
combo = Gtk.ComboBoxText()
combo.append_text("Euro")
pages = Gtk.Stack()
for name in ("First", "Second"):
    turn = Gtk.Button(label=f"{name} page")
    turn.connect("clicked", lambda _: pages.set_visible_child_name("Second"))
    pages.add_named(turn, name)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for child in (Gtk.Entry(visibility=False, text="open sesame"), view, combo, pages):
    column.append(child)
Gtk.Window(title="Gaps", child=column).present()
GLib.MainLoop().run()
