"""Three programs that set the same documents as PDFs. Each writes NAME.pdf into a folder."""

import subprocess
from html import escape

from fpdf import FPDF, FontFace
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

from benchmarks.invoices.layouts import Bold

_STANDARD_FONTS = {"sans": "Helvetica", "serif": "Times", "mono": "Courier"}
_INSTALLED_FONTS = {"sans": "DejaVu Sans", "serif": "DejaVu Serif", "mono": "DejaVu Sans Mono"}
_ALIGNS = {"L": "left", "C": "center", "R": "right"}
_WIDTH = 490


def _markup(cell):
    return f"<b>{escape(cell)}</b>" if isinstance(cell, Bold) else escape(cell)


def reportlab(documents, folder):
    for document in documents:
        story = []
        for grid in document.grids:
            story += [_reportlab_table(document, grid), Spacer(1, 16)]
        SimpleDocTemplate(str(folder / f"{document.name}.pdf"), pagesize=A4).build(story)


def _reportlab_table(document, grid):
    font = _STANDARD_FONTS[document.font].replace("Times", "Times-Roman")
    size = {"fontSize": document.size, "leading": 1.2 * document.size}
    styles = [
        ParagraphStyle("", fontName=font, alignment="LCR".index(a), **size) for a in grid.aligns
    ]
    cells = [list(map(Paragraph, map(_markup, row), styles)) for row in grid.rows]
    rules = {
        "grid": [("GRID", (0, 0), (-1, -1), 0.5, "black")],
        "rows": [("LINEBELOW", (0, 0), (-1, -1), 0.5, "grey")],
        "head": [("BACKGROUND", (0, 0), (-1, 0), "lightgrey")],
    }
    padding = [(f"{side}PADDING", (0, 0), (-1, -1), grid.padding) for side in ("TOP", "BOTTOM")]
    # This writer sets cells at the bottom of their row, and does not repeat a header.
    widths = [_WIDTH * width / 100 for width in grid.widths]
    return Table(cells, widths, style=padding + rules.get(grid.rules, []))


def fpdf2(documents, folder):
    borders = {"none": "NONE", "grid": "ALL", "rows": "HORIZONTAL_LINES", "head": "SINGLE_TOP_LINE"}
    for document in documents:
        pdf = FPDF(unit="pt")
        pdf.core_fonts_encoding = "cp1252"
        pdf.add_page()
        pdf.set_font(_STANDARD_FONTS[document.font], size=document.size)
        for grid in document.grids:
            # This writer sets cells in the middle of their row.
            with pdf.table(
                width=_WIDTH,
                col_widths=grid.widths,
                text_align=tuple(grid.aligns),
                borders_layout=borders[grid.rules],
                first_row_as_headings=grid.repeats_header,
                headings_style=FontFace(),
                line_height=1.25 * document.size,
                padding=(grid.padding, 4),
            ) as table:
                for cells in grid.rows:
                    row = table.row()
                    for cell in cells:
                        row.cell(cell, style=FontFace(emphasis="B" * isinstance(cell, Bold)))
            pdf.ln(16)
        pdf.output(folder / f"{document.name}.pdf")


def libreoffice(documents, folder):
    sources = [folder / f"{document.name}.fodt" for document in documents]
    for document, source in zip(documents, sources, strict=True):
        source.write_text(_open_document(document), encoding="utf-8")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    # It takes only so many files in one call.
    for start in range(0, len(sources), 200):
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder]
        subprocess.run([*command, *sources[start : start + 200]], check=True, capture_output=True)


def _open_document(document):
    spaces = {name: name for name in ("office", "style", "text", "table")}
    declared = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in (spaces | {"fo": "xsl-fo-compatible"}).items()
    )
    styles = [
        f'<style:style style:name="{letter}{weight}" style:family="paragraph">'
        f'<style:paragraph-properties fo:text-align="{align}"/>'
        f'<style:text-properties fo:font-family="{_INSTALLED_FONTS[document.font]}" '
        f'fo:font-size="{document.size - 1}pt" fo:font-weight="{weight}"/></style:style>'
        for letter, align in _ALIGNS.items()
        for weight in ("normal", "bold")
    ]
    body = []
    for number, grid in enumerate(document.grids):
        styles += _table_styles(f"t{number}", grid)
        body.append(_open_document_table(f"t{number}", grid) + "<text:p/>")
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<office:document {declared} office:version="1.2" '
        'office:mimetype="application/vnd.oasis.opendocument.text">'
        f"<office:automatic-styles>{''.join(styles)}</office:automatic-styles>"
        f"<office:body><office:text>{''.join(body)}</office:text></office:body></office:document>"
    )


def _table_styles(name, grid):
    box, below = 'fo:border="0.5pt solid #000000"', 'fo:border-bottom="0.5pt solid #000000"'
    borders = {"grid": (box, box), "rows": (below, below), "head": (below, ""), "none": ("", "")}
    for part, border in zip(("head", "body"), borders[grid.rules], strict=True):
        yield (
            f'<style:style style:name="{name}{part}" style:family="table-cell">'
            f'<style:table-cell-properties fo:padding-left="4pt" fo:padding-right="4pt" {border} '
            f'fo:padding-top="{grid.padding}pt" fo:padding-bottom="{grid.padding}pt"/>'
            "</style:style>"
        )
    for index, width in enumerate(grid.widths):
        yield (
            f'<style:style style:name="{name}c{index}" style:family="table-column">'
            f'<style:table-column-properties style:column-width="{width * 4.8}pt"/></style:style>'
        )


def _open_document_table(name, grid):
    def row(cells, part):
        content = "".join(
            f'<table:table-cell table:style-name="{name}{part}"><text:p text:style-name='
            f'"{align}{"bold" if isinstance(cell, Bold) else "normal"}">{escape(cell)}</text:p>'
            "</table:table-cell>"
            for cell, align in zip(cells, grid.aligns, strict=True)
        )
        return f"<table:table-row>{content}</table:table-row>"

    head = row(grid.rows[0], "head")
    if grid.repeats_header:
        head = f"<table:table-header-rows>{head}</table:table-header-rows>"
    columns = (
        f'<table:table-column table:style-name="{name}c{i}"/>' for i in range(len(grid.widths))
    )
    rows = (row(cells, "body") for cells in grid.rows[1:])
    return f"<table:table>{''.join(columns)}{head}{''.join(rows)}</table:table>"


WRITERS = [reportlab, fpdf2, libreoffice]
