"""A Qt window of N widgets."""

import sys

from PyQt6.QtWidgets import QApplication, QGridLayout, QLabel, QPushButton, QScrollArea, QWidget

app = QApplication(sys.argv)
content = QWidget()
grid = QGridLayout(content)
for row in range(int(sys.argv[1]) // 2):
    grid.addWidget(QLabel(f"Item {row}"), row, 0)
    grid.addWidget(QPushButton(f"Open {row}"), row, 1)
window = QScrollArea()
window.setWidget(content)
window.setWindowTitle("Widgets")
window.show()
app.exec()
