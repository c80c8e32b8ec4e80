"""The order form in GTK 4."""

import gi

gi.require_versions({"Gtk": "4.0", "Gdk": "4.0"})

import order  # noqa: E402
from gi.repository import Gio, GLib, Gtk  # noqa: E402
from gtk_form import GtkForm  # noqa: E402
from order import record  # noqa: E402


class Form(GtkForm):
    def menu_bar(self):
        def menu(entries):
            model = Gio.Menu()
            for label, children in entries.items():
                if children:
                    model.append_submenu(label, menu(children))
                else:
                    model.append(label, f"form.menu('{label}')")
            return model

        chosen = Gio.SimpleAction.new("menu", GLib.VariantType("s"))
        chosen.connect("activate", lambda _, label: record("menu", label.unpack()))
        actions = Gio.SimpleActionGroup()
        actions.add_action(chosen)
        self.window.insert_action_group("form", actions)
        keys = Gtk.ShortcutController()
        action = Gtk.CallbackAction.new(lambda *_: record("shortcut") or True)
        keys.add_shortcut(Gtk.Shortcut.new(Gtk.ShortcutTrigger.parse_string("<Control>j"), action))
        self.window.add_controller(keys)
        file = {"New order": None, "Export": {"As CSV": None, "As PDF": None}}
        return Gtk.PopoverMenuBar(menu_model=menu({"File": file, "View": {"Zoom in": None}}))

    def currency(self):
        combo = Gtk.DropDown.new_from_strings(order.CURRENCIES)
        self.values["currency"] = lambda: order.CURRENCIES[combo.get_selected()]
        return combo

    def table(self):
        def cells(index):
            return factory(
                lambda item: Gtk.Label(label=order.ROWS[item.get_position()][index], xalign=0)
            )

        selection = self.selection("invoice", Gtk.StringList.new([row[0] for row in order.ROWS]))
        view = named(Gtk.ColumnView(model=selection), "Invoices")
        for index, title in enumerate(order.HEADER):
            view.append_column(Gtk.ColumnViewColumn(title=title, factory=cells(index), expand=True))
        view.connect("activate", lambda _, position: record("open", order.ROWS[position][0]))
        return view

    def tree(self):
        def children(item):
            names = order.FOLDERS.get(item.get_string())
            return Gtk.StringList.new(names) if names else None

        def line(item):
            row = item.get_item()
            return Gtk.TreeExpander(list_row=row, child=Gtk.Label(label=text_of(row)))

        model = Gtk.TreeListModel.new(
            Gtk.StringList.new(list(order.FOLDERS)), False, False, children
        )
        model.get_row(0).set_expanded(True)
        view = Gtk.ListView(
            model=self.selection("folder", model),
            factory=factory(line),
            accessible_role=Gtk.AccessibleRole.TREE,
        )
        return named(view, "Folders")

    def selection(self, key, model):
        selection = Gtk.SingleSelection(autoselect=False, can_unselect=True)
        selection.set_model(model)
        self.values[key] = lambda: text_of(selection.get_selected_item())
        return selection

    def canvas(self):
        def press(gesture, _, x, y):
            state = gesture.get_current_event_state()
            self.pressed(canvas, x, y, gesture.get_current_button(), state)

        def release(gesture, right, down):
            _, x, y = gesture.get_start_point()
            self.pointer(canvas, "release", x + right, y + down)

        canvas = named(Gtk.DrawingArea(accessible_role=Gtk.AccessibleRole.IMG), "Sketch")
        click, drag = Gtk.GestureClick(button=0), Gtk.GestureDrag(button=0)
        motion = Gtk.EventControllerMotion()
        click.connect("pressed", press)
        drag.connect("drag-end", release)
        for signal in ("enter", "motion"):
            motion.connect(signal, lambda _, x, y: self.pointer(canvas, "move", x, y))
        for controller in (click, drag, motion):
            canvas.add_controller(controller)
        return canvas

    def password(self):
        return Gtk.PasswordEntry()

    def radios(self, first, second):
        leader = Gtk.CheckButton(label=first, active=True)
        return leader, Gtk.CheckButton(label=second, group=leader)

    def icon_button(self, icon):
        return Gtk.Button.new_from_icon_name(icon)

    def on_key(self, widget, action):
        keys = Gtk.EventControllerKey(propagation_phase=Gtk.PropagationPhase.CAPTURE)
        keys.connect("key-pressed", lambda _, keyval, *__: action(keyval))
        widget.add_controller(keys)

    def identify(self, widget, name):
        """GTK 4 has no call that gives a widget an accessible id."""

    def hidden(self, widget):
        widget.set_visible(False)
        return widget

    def put(self, parent, child):
        parent.set_child(child)
        return parent

    def append(self, box, child):
        box.append(child)

    def show(self, window):
        window.present()


def named(widget, name):
    widget.update_property([Gtk.AccessibleProperty.LABEL], [name])
    return widget


def factory(make):
    made = Gtk.SignalListItemFactory()
    made.connect("bind", lambda _, item: item.set_child(make(item)))
    return made


def text_of(item):
    item = item.get_item() if isinstance(item, Gtk.TreeListRow) else item
    return item.get_string() if item else None


Gtk.init()
loop = GLib.MainLoop()
form = Form()
form.window.connect("close-request", lambda _: loop.quit())
form.show(form.window)
loop.run()
