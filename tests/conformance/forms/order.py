"""What the four order forms share: their data, and the record of what they receive.

Each form is a script whose first argument is the record, a file of JSON lines.
"""

import json
import sys
from pathlib import Path

TITLE = "Order form"
CURRENCIES = ["Euro", "Pound", "Yen"]
COLOURS = ["Red", "Green", "Blue"]
HEADER = ["Invoice", "Supplier", "Amount"]
ROWS = [[f"INV-{n:03}", f"Supplier {n % 7}", f"{n * 3}.50"] for n in range(1, 61)]
FOLDERS = {"Documents": ["Contracts", "Letters"], "Pictures": ["Logos"]}
LINES = [f"Line {n}" for n in range(1, 31)]
# How long after a click on Load the Continue button appears.
DELAY_MS = 300


def record(event, value=None):
    with Path(sys.argv[1]).open("a", encoding="utf-8") as file:
        file.write(json.dumps([event, value]) + "\n")


def record_pointer(event, x, y, width, height, **details):
    """A place on the canvas, as shares of its size."""
    record(event, {"at": [round(x / width, 1), round(y / height, 1)], **details})
