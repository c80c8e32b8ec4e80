"""A Qt form in which Enter or ? in Customer opens a dialog. It logs each change of a field."""

import sys
from pathlib import Path

from PyQt6 import QtWidgets


def field(name):
    def record(text):
        with Path(sys.argv[1]).open("a") as log:
            print(f"{name}={text}", file=log)

    return QtWidgets.QLineEdit(accessibleName=name, textChanged=record)


app = QtWidgets.QApplication(["lookup"])
window, customer = QtWidgets.QWidget(windowTitle="Order"), field("Customer")
QtWidgets.QVBoxLayout(window).addWidget(customer)
dialog = QtWidgets.QDialog(window, windowTitle="Unknown customer")
QtWidgets.QVBoxLayout(dialog).addWidget(field("Search"))
customer.returnPressed.connect(dialog.exec)
customer.textChanged.connect(lambda text: text.endswith("?") and dialog.exec())
customer.setCompleter(QtWidgets.QCompleter(["Zenith", "Zenith Freight"]))
window.show()
app.exec()
