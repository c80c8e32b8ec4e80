"""A Qt dialog. Backspace in its empty field removes a name, and Enter anywhere sends.

With --once, sending removes the list of speeds. With --reset, it puts the first speed back.
With --more, it puts a second list where the names were.
"""

import json
import sys
from pathlib import Path

from PyQt6 import QtCore, QtWidgets


class Recipients(QtWidgets.QLineEdit):
    def keyPressEvent(self, event):
        if event.key() == QtCore.Qt.Key.Key_Backspace and not self.text():
            chips.setText(chips.text().rpartition(" ")[0])
        super().keyPressEvent(event)


def record():
    with Path(sys.argv[1]).open("a") as log:
        print(json.dumps([chips.text(), to.text(), speed.currentText()]), file=log)
    if "--once" in sys.argv:
        form.removeRow(speed)
    if "--reset" in sys.argv:
        speed.setCurrentIndex(0)
    if "--more" in sys.argv:
        wrapping = QtWidgets.QComboBox(dialog)
        wrapping.addItems(["Paper", "Box"])
        wrapping.setGeometry(chips.geometry())
        chips.setText("Wrapping")
        chips.setBuddy(wrapping)
        wrapping.show()
    send.setText("Sent")


app = QtWidgets.QApplication(["recipients"])
dialog = QtWidgets.QDialog()
chips, to, speed = QtWidgets.QLabel("Ann Bo"), Recipients(), QtWidgets.QComboBox()
speed.addItems(["Post", "Courier", "Van"])
send = QtWidgets.QPushButton("Send", default=True, clicked=record)
form = QtWidgets.QFormLayout(dialog)
for row in ([chips], ["To", to], ["Speed", speed], [send]):
    form.addRow(*row)
dialog.show()
app.exec()
