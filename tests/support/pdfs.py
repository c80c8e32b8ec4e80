"""Small PDFs, drawn by ReportLab."""

import re

from reportlab.pdfgen.canvas import Canvas


def draw(path, *pages):
    """A page is a function that draws, a list of (x, y, text), or a sketch.

    In a sketch, texts stand where they stand in the string, with two spaces or more between them.
    `*Text` is bold, `---` is a rule, and `|` a piece of a vertical one.
    """
    canvas = Canvas(str(path), pageCompression=1)
    for page in pages:
        if callable(page):
            page(canvas)
        else:
            put(canvas, page)
        canvas.showPage()
    canvas.save()
    return path


def put(canvas, page):
    for x, y, text in _sketched(page) if isinstance(page, str) else page:
        if text == "|":
            canvas.line(x, y - 3, x, y + 10)
        elif text.startswith("---"):
            canvas.line(x, y + 6, x + 6 * len(text), y + 6)
        else:
            canvas.setFont("Helvetica-Bold" if text.startswith("*") else "Helvetica", 10)
            canvas.drawString(x, y, text.removeprefix("*"))


def _sketched(sketch):
    y = 800
    for line in sketch.splitlines():
        for found in re.finditer(r"\||[^\s|]+(?: [^\s|]+)*", line):
            yield 20 + 6 * found.start(), y, found[0]
        y -= 6 if "---" in line else 13
