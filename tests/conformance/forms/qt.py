"""The order form in Qt 6."""

import order
from order import record
from PyQt6 import QtWidgets as W
from PyQt6.QtCore import QEvent, Qt, QTimer
from PyQt6.QtGui import QKeySequence, QShortcut


class Canvas(W.QLabel):
    def __init__(self):
        super().__init__(accessibleName="Sketch", mouseTracking=True, minimumWidth=160)
        # A label that holds a picture is Qt's image.
        self.setPixmap(self.style().standardPixmap(W.QStyle.StandardPixmap.SP_FileIcon))

    def note(self, name, event, **details):
        place = event.position()
        order.record_pointer(name, place.x(), place.y(), self.width(), self.height(), **details)

    def mousePressEvent(self, event):
        button = event.button().name.removesuffix("Button").lower()
        shift = Qt.KeyboardModifier.ShiftModifier in event.modifiers()
        self.note("press", event, button=button, shift=shift)

    def mouseReleaseEvent(self, event):
        self.note("release", event)

    def mouseMoveEvent(self, event):
        self.note("move", event)


class Form(W.QMainWindow):
    def __init__(self):
        super().__init__(windowTitle=order.TITLE)
        self.saves = 0
        self.values = {}
        self.status = W.QLabel("Status: Ready")
        file = self.menuBar().addMenu("File")
        file.addAction("New order")
        export = file.addMenu("Export")
        export.addAction("As CSV")
        export.addAction("As PDF")
        self.menuBar().addMenu("View").addAction("Zoom in")
        self.menuBar().triggered.connect(lambda action: record("menu", action.text()))
        QShortcut(QKeySequence("Ctrl+J"), self, lambda: record("shortcut"))
        views = column(self.table(), self.tree())
        self.setCentralWidget(row(self.fields(), self.buttons(), views, Canvas()))
        self.resize(1200, 720)

    def fields(self):
        customer = self.entry("customer", objectName="customer")
        customer.returnPressed.connect(lambda: record("enter", customer.text()))
        code = self.entry("code", maxLength=5)
        code.installEventFilter(self)
        notes = W.QPlainTextEdit(maximumHeight=60)
        post, courier = W.QRadioButton("Post", checked=True), W.QRadioButton("Courier")
        currency = W.QComboBox()
        currency.addItems(order.CURRENCIES)
        colours = W.QListWidget(maximumHeight=70)
        colours.setSelectionMode(W.QAbstractItemView.SelectionMode.ExtendedSelection)
        colours.addItems(order.COLOURS)
        discount = W.QSlider(Qt.Orientation.Horizontal, maximum=100)
        quantity = W.QSpinBox(minimum=1, maximum=99)
        self.values |= {
            "notes": notes.toPlainText,
            "delivery": lambda: "Post" if post.isChecked() else "Courier",
            "currency": currency.currentText,
            "colours": lambda: [
                c for n, c in enumerate(order.COLOURS) if colours.item(n).isSelected()
            ],
            "discount": discount.value,
            "quantity": quantity.value,
        }
        return column(
            labelled("Customer", customer),
            labelled("Password", self.entry("password", echoMode=W.QLineEdit.EchoMode.Password)),
            labelled("Reference", self.entry("reference", text="REF-007", readOnly=True)),
            labelled("Code", code),
            labelled("Notes", notes),
            row(W.QLabel("City:", minimumWidth=80), self.entry("city")),
            W.QLabel("Postcode *"),
            self.entry("postcode"),
            self.entry("search", placeholderText="Search orders"),
            row(
                self.toggle(W.QCheckBox("Urgent")),
                self.toggle(W.QCheckBox("Insured", checked=True)),
                self.toggle(W.QPushButton("Bold", checkable=True)),
            ),
            group("Delivery", row(post, courier)),
            labelled("Currency", currency),
            labelled("Colours", colours),
            labelled("Discount", discount),
            labelled("Quantity", quantity),
        )

    def buttons(self):
        archive = button("Archive")
        archive.setEnabled(False)
        icon = self.style().standardIcon(W.QStyle.StandardPixmap.SP_BrowserReload)
        refresh = W.QToolButton(icon=icon, toolTip="Refresh")
        refresh.clicked.connect(lambda: record("click", "Refresh"))
        self.late = button("Continue")
        decoy = button("Save", lambda: record("click", "hidden Save"))
        self.late.hide()
        decoy.hide()
        edits = [
            group(name, button("Edit", lambda name=name: record("edit", name)))
            for name in ("Billing", "Shipping")
        ]
        tabs = W.QTabWidget()
        tabs.addTab(W.QLabel("Nothing is due"), "Summary")
        tabs.addTab(labelled("Memo", self.entry("memo")), "Details")
        self.values["tab"] = lambda: tabs.tabText(tabs.currentIndex())
        terms = W.QScrollArea(widgetResizable=True)
        terms.setFixedHeight(140)
        terms.setWidget(column(*map(W.QLabel, order.LINES), button("Accept terms")))
        self.values["scrolled"] = lambda: terms.verticalScrollBar().value() > 0
        return column(
            row(button("Save", self.save), button("Save all"), archive, refresh),
            row(button("Delete...", self.confirm), button("Help", self.help), decoy),
            row(button("Load", self.load), self.late),
            row(W.QLabel("Preview"), button("Preview")),
            row(*edits),
            W.QLabel("Total (net) $6.00"),
            self.status,
            tabs,
            group("Terms", terms),
        )

    def table(self):
        table = W.QTableWidget(len(order.ROWS), 3, accessibleName="Invoices", minimumWidth=330)
        table.setHorizontalHeaderLabels(order.HEADER)
        table.verticalHeader().hide()
        table.setSelectionBehavior(W.QAbstractItemView.SelectionBehavior.SelectRows)
        table.setEditTriggers(W.QAbstractItemView.EditTrigger.NoEditTriggers)
        for y, cells in enumerate(order.ROWS):
            for x, cell in enumerate(cells):
                table.setItem(y, x, W.QTableWidgetItem(cell))
        table.cellDoubleClicked.connect(lambda y, _: record("open", order.ROWS[y][0]))
        self.values["invoice"] = lambda: next((i.text() for i in table.selectedItems()), None)
        return table

    def tree(self):
        tree = W.QTreeWidget(accessibleName="Folders", headerHidden=True)
        for folder, children in order.FOLDERS.items():
            parent = W.QTreeWidgetItem(tree, [folder])
            for child in children:
                W.QTreeWidgetItem(parent, [child])
        tree.topLevelItem(0).setExpanded(True)
        self.values["folder"] = lambda: next((i.text(0) for i in tree.selectedItems()), None)
        return tree

    def save(self):
        record("save", {name: read() for name, read in self.values.items()})
        self.saves += 1
        self.status.setText(f"Status: Saved {self.saves}")

    def load(self):
        def finish():
            self.late.show()
            self.status.setText("Status: Loaded")

        record("click", "Load")
        QTimer.singleShot(order.DELAY_MS, finish)

    def confirm(self):
        dialog, reason = W.QDialog(self, windowTitle="Confirm delete"), W.QLineEdit()
        answers = row(button("Cancel", dialog.reject), button("Save", dialog.accept))
        W.QVBoxLayout(dialog).addWidget(column(labelled("Reason", reason), answers))
        record("dialog", reason.text() if dialog.exec() else None)

    def help(self):
        def ask():
            record("ask", topic.text())
            self.second.close()

        topic = W.QLineEdit()
        self.second = column(labelled("Topic", topic), button("Ask", ask))
        self.second.setWindowTitle("Order help")
        self.second.show()

    def entry(self, name, **properties):
        entry = W.QLineEdit(**properties)
        self.values[name] = entry.text
        return entry

    def toggle(self, widget):
        name = widget.text().lower()
        self.values[name] = widget.isChecked
        widget.toggled.connect(lambda on: record(name, on))
        return widget

    def eventFilter(self, _, event):
        if event.type() == QEvent.Type.KeyPress:
            record("key", event.text())
        return False


def button(label, action=None):
    made = W.QPushButton(label)
    made.clicked.connect(lambda: action() if action else record("click", label))
    return made


def labelled(caption, widget):
    label = W.QLabel(caption)
    label.setFixedWidth(80)
    label.setBuddy(widget)
    return row(label, widget)


def group(name, widget):
    box = W.QGroupBox(name)
    W.QVBoxLayout(box).addWidget(widget)
    return box


def row(*widgets):
    return laid_out(W.QHBoxLayout, widgets)


def column(*widgets):
    return laid_out(W.QVBoxLayout, widgets)


def laid_out(kind, widgets):
    holder = W.QWidget()
    layout = kind(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget)
    return holder


application = W.QApplication(["order-form"])
form = Form()
form.show()
application.exec()
