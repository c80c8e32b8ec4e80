"""The parts of the order form that are spelled the same in GTK 3 and GTK 4."""

import order
from gi.repository import Gdk, GLib, Gtk
from order import record


class GtkForm:
    """A subclass supplies the widgets and calls that differ."""

    def __init__(self):
        self.saves = 0
        self.values = {}
        self.status = Gtk.Label(label="Status: Ready", xalign=0)
        self.window = Gtk.Window(title=order.TITLE, default_width=1200, default_height=720)
        canvas = self.canvas()
        canvas.set_size_request(160, -1)
        columns = self.row(self.fields(), self.actions(), self.views(), canvas)
        columns.set_vexpand(True)
        self.put(self.window, self.column(self.menu_bar(), columns))

    def fields(self):
        self.customer = self.entry("customer")
        self.customer.connect("activate", lambda entry: record("enter", entry.get_text()))
        self.identify(self.customer, "customer")
        password = self.password()
        self.values["password"] = password.get_text
        code = self.entry("code", max_length=5)
        self.on_key(code, lambda keyval: record("key", Gdk.keyval_name(keyval)))
        notes = Gtk.TextView(height_request=60)
        self.values["notes"] = lambda: notes.get_buffer().props.text
        discount = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
        discount.set_draw_value(False)
        self.values["discount"] = lambda: round(discount.get_value())
        quantity = Gtk.SpinButton.new_with_range(1, 99, 1)
        self.values["quantity"] = quantity.get_value_as_int
        post, courier = self.radios("Post", "Courier")
        self.values["delivery"] = lambda: "Post" if post.get_active() else "Courier"
        return self.column(
            self.labelled("Customer", self.customer),
            self.labelled("Password", password),
            self.labelled("Reference", self.entry("reference", text="REF-007", editable=False)),
            self.labelled("Code", code),
            self.labelled("Notes", notes),
            self.row(Gtk.Label(label="City:", xalign=0, width_chars=10), self.entry("city")),
            Gtk.Label(label="Postcode *", xalign=0),
            self.entry("postcode"),
            self.entry("search", placeholder_text="Search orders"),
            self.row(
                self.toggle(Gtk.CheckButton(label="Urgent")),
                self.toggle(Gtk.CheckButton(label="Insured", active=True)),
                self.toggle(Gtk.ToggleButton(label="Bold")),
            ),
            self.group("Delivery", self.row(post, courier)),
            self.labelled("Currency", self.currency()),
            self.labelled("Colours", self.colours()),
            self.labelled("Discount", discount),
            self.labelled("Quantity", quantity),
        )

    def actions(self):
        archive = self.button("Archive")
        archive.set_sensitive(False)
        refresh = self.icon_button("emblem-synchronizing-symbolic")
        refresh.set_tooltip_text("Refresh")
        refresh.connect("clicked", lambda _: record("click", "Refresh"))
        self.late = self.hidden(self.button("Continue"))
        decoy = self.hidden(self.button("Save", lambda: record("click", "hidden Save")))
        edits = [
            self.group(name, self.button("Edit", lambda name=name: record("edit", name)))
            for name in ("Billing", "Shipping")
        ]
        tabs = Gtk.Notebook()
        tabs.append_page(Gtk.Label(label="Nothing is due"), Gtk.Label(label="Summary"))
        memo = self.column(self.labelled("Memo", self.entry("memo")))
        tabs.append_page(memo, Gtk.Label(label="Details"))
        self.values["tab"] = lambda: ["Summary", "Details"][tabs.get_current_page()]
        lines = (Gtk.Label(label=line) for line in order.LINES)
        terms = self.scrolled(self.column(*lines, self.button("Accept terms")), 140)
        self.values["scrolled"] = lambda: terms.get_vadjustment().get_value() > 0
        return self.column(
            self.row(self.button("Save", self.save), self.button("Save all"), archive, refresh),
            self.row(self.button("Delete...", self.confirm), self.button("Help", self.help), decoy),
            self.row(self.button("Load", self.load), self.late),
            self.row(Gtk.Label(label="Preview"), self.button("Preview")),
            self.row(*edits),
            Gtk.Label(label="Total (net) $6.00", xalign=0),
            self.status,
            tabs,
            self.group("Terms", terms),
        )

    def views(self):
        views = self.column(self.scrolled(self.table(), 260), self.scrolled(self.tree(), 200))
        views.set_size_request(320, -1)
        return views

    def save(self):
        record("save", {name: read() for name, read in self.values.items()})
        self.saves += 1
        self.status.set_text(f"Status: Saved {self.saves}")

    def load(self):
        def finish():
            self.late.set_visible(True)
            self.status.set_text("Status: Loaded")

        record("click", "Load")
        GLib.timeout_add(order.DELAY_MS, finish)

    def confirm(self):
        def answered(_, response):
            record("dialog", reason.get_text() if response == Gtk.ResponseType.OK else None)
            dialog.destroy()

        dialog = Gtk.Dialog(title="Confirm delete", transient_for=self.window, modal=True)
        dialog.add_button("Cancel", Gtk.ResponseType.CANCEL)
        dialog.add_button("Save", Gtk.ResponseType.OK)
        reason = Gtk.Entry()
        self.append(dialog.get_content_area(), self.labelled("Reason", reason))
        dialog.connect("response", answered)
        self.show(dialog)

    def help(self):
        def ask():
            record("ask", topic.get_text())
            window.destroy()

        window, topic = Gtk.Window(title="Order help"), Gtk.Entry()
        self.put(window, self.column(self.labelled("Topic", topic), self.button("Ask", ask)))
        self.show(window)

    def colours(self):
        box = Gtk.ListBox(selection_mode=Gtk.SelectionMode.MULTIPLE, activate_on_single_click=False)
        for colour in order.COLOURS:
            box.insert(Gtk.Label(label=colour, xalign=0), -1)
        self.values["colours"] = lambda: [
            order.COLOURS[row.get_index()] for row in box.get_selected_rows()
        ]
        return box

    def entry(self, name, **properties):
        entry = Gtk.Entry(hexpand=True, **properties)
        self.values[name] = entry.get_text
        return entry

    def toggle(self, button):
        name = button.get_label().lower()
        self.values[name] = button.get_active
        button.connect("toggled", lambda _: record(name, button.get_active()))
        return button

    def button(self, label, action=None):
        button = Gtk.Button(label=label)
        button.connect("clicked", lambda _: action() if action else record("click", label))
        return button

    def labelled(self, caption, widget):
        widget.set_hexpand(True)
        label = Gtk.Label(label=caption, mnemonic_widget=widget, xalign=0, width_chars=10)
        return self.row(label, widget)

    def group(self, name, widget):
        return self.put(Gtk.Frame(label=name), widget)

    def scrolled(self, widget, height):
        return self.put(Gtk.ScrolledWindow(height_request=height), widget)

    def row(self, *widgets):
        return self.box(Gtk.Orientation.HORIZONTAL, widgets)

    def column(self, *widgets):
        return self.box(Gtk.Orientation.VERTICAL, widgets)

    def box(self, orientation, widgets):
        box = Gtk.Box(orientation=orientation, spacing=6)
        for widget in widgets:
            self.append(box, widget)
        return box

    def pointer(self, canvas, event, x, y, **details):
        size = canvas.get_allocated_width(), canvas.get_allocated_height()
        order.record_pointer(event, x, y, *size, **details)

    def pressed(self, canvas, x, y, button, state):
        name = {1: "left", 2: "middle", 3: "right"}[button]
        shift = bool(state & Gdk.ModifierType.SHIFT_MASK)
        self.pointer(canvas, "press", x, y, button=name, shift=shift)
