"""The order form in GTK 3."""

import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0", "Atk": "1.0"})

import order  # noqa: E402
from gi.repository import Atk, Gdk, Gtk  # noqa: E402
from gtk_form import GtkForm  # noqa: E402
from order import record  # noqa: E402


class Form(GtkForm):
    def menu_bar(self):
        def item(label, *children):
            entry = Gtk.MenuItem(label=label)
            if children:
                entry.set_submenu(Gtk.Menu())
                for child in children:
                    entry.get_submenu().append(child)
            else:
                entry.connect("activate", lambda _: record("menu", label))
            return entry

        keys = Gtk.AccelGroup()
        keys.connect(*Gtk.accelerator_parse("<Control>j"), 0, lambda *_: record("shortcut") or True)
        self.window.add_accel_group(keys)
        bar = Gtk.MenuBar()
        bar.append(item("File", item("New order"), item("Export", item("As CSV"), item("As PDF"))))
        bar.append(item("View", item("Zoom in")))
        return bar

    def currency(self):
        combo = Gtk.ComboBoxText()
        for currency in order.CURRENCIES:
            combo.append_text(currency)
        combo.set_active(0)
        self.values["currency"] = combo.get_active_text
        return combo

    def table(self):
        store = Gtk.ListStore(str, str, str)
        for row in order.ROWS:
            store.append(row)
        return self.view("Invoices", "invoice", store, order.HEADER)

    def tree(self):
        store = Gtk.TreeStore(str)
        for folder, children in order.FOLDERS.items():
            parent = store.append(None, [folder])
            for child in children:
                store.append(parent, [child])
        view = self.view("Folders", "folder", store, [""])
        view.set_headers_visible(False)
        view.expand_row(Gtk.TreePath(0), False)
        return view

    def view(self, name, key, store, titles):
        def chosen():
            place = view.get_selection().get_selected()[1]
            return store[place][0] if place else None

        view = Gtk.TreeView(model=store)
        view.get_accessible().set_name(name)
        for index, title in enumerate(titles):
            view.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))
        view.connect("row-activated", lambda _, path, __: record("open", store[path][0]))
        self.values[key] = chosen
        return view

    def canvas(self):
        def press(_, event):
            if event.type == Gdk.EventType.BUTTON_PRESS:
                self.pressed(canvas, event.x, event.y, event.button, event.state)

        canvas = Gtk.DrawingArea()
        canvas.get_accessible().set_name("Sketch")
        canvas.get_accessible().set_role(Atk.Role.IMAGE)
        mask = Gdk.EventMask
        canvas.add_events(
            mask.BUTTON_PRESS_MASK | mask.BUTTON_RELEASE_MASK | mask.POINTER_MOTION_MASK
        )
        canvas.connect("button-press-event", press)
        canvas.connect(
            "button-release-event", lambda _, e: self.pointer(canvas, "release", e.x, e.y)
        )
        canvas.connect("motion-notify-event", lambda _, e: self.pointer(canvas, "move", e.x, e.y))
        return canvas

    def password(self):
        return Gtk.Entry(visibility=False)

    def radios(self, first, second):
        leader = Gtk.RadioButton(label=first)
        return leader, Gtk.RadioButton(label=second, group=leader)

    def icon_button(self, icon):
        return Gtk.Button.new_from_icon_name(icon, Gtk.IconSize.BUTTON)

    def on_key(self, widget, action):
        widget.connect("key-press-event", lambda _, event: action(event.keyval))

    def identify(self, widget, name):
        widget.get_accessible().set_accessible_id(name)

    def hidden(self, widget):
        widget.set_no_show_all(True)
        return widget

    def put(self, parent, child):
        parent.add(child)
        return parent

    append = put

    def show(self, window):
        window.show_all()


form = Form()
form.window.connect("destroy", Gtk.main_quit)
form.show(form.window)
Gtk.main()
