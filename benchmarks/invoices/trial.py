"""Writes invoices, reads them back, and compares what was read with what was printed."""

from dataclasses import dataclass

from benchmarks.invoices.layouts import LAYOUTS, make_document
from runner.base.errors import Failed
from runner.data.reading import read_label, read_table

FIELDS = ("number", "date", "total")


@dataclass(frozen=True)
class Reading:
    document: str
    # One of FIELDS, or "lines" for the table.
    field: str
    # right, refused or wrong
    verdict: str
    detail: str


def try_writer(writer, seeds, folder):
    documents = [
        make_document(layout, f"{writer.__name__}{seed}") for layout in LAYOUTS for seed in seeds
    ]
    writer(documents, folder)
    for document in documents:
        for field in (*FIELDS, "lines"):
            yield _read(folder / f"{document.name}.pdf", document.invoice, field)


def _read(path, invoice, field):
    try:
        if field == "lines":
            printed = [dict(zip(invoice.columns, line, strict=True)) for line in invoice.lines]
            got = read_table(path).rows
        else:
            printed, got = invoice.values[field], read_label(path, invoice.captions[field])
    except Failed as error:
        return Reading(path.stem, field, "refused", error.message)
    if got == printed:
        return Reading(path.stem, field, "right", "")
    return Reading(path.stem, field, "wrong", f"read {got!r}, printed {printed!r}")
