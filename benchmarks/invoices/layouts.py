"""The layouts. Each is a list of grids, which a writer then sets with its own table engine."""

import random
from dataclasses import dataclass, replace

from benchmarks.invoices.content import Invoice, make_invoice

ADDRESS = ["Harbour Supplies Ltd", "12 Quay Street", "40213 Northtown", "Tel. 0211 555 010"]


class Bold(str):
    pass


@dataclass(frozen=True)
class Grid:
    rows: list
    # In percent of the text's width, and L, C or R for each column.
    widths: tuple
    aligns: str
    # none, grid, rows (horizontal rules) or head (one under the first row)
    rules: str = "none"
    repeats_header: bool = False
    padding: float = 2


@dataclass(frozen=True)
class Document:
    name: str
    invoice: Invoice
    grids: list
    # sans, serif or mono
    font: str
    size: int


def text(*lines):
    return Grid([[line] for line in lines], (100,), "L", padding=0)


def details(invoice, rng):
    names = ["number", "date", *rng.sample(["customer", "order", "due", "terms"], 2)]
    rng.shuffle(names)
    return invoice.pairs(" ".join(names))


def items(invoice, rules="rows", bold=True):
    header = [Bold(name) if bold else name for name in invoice.columns]
    return Grid([header, *invoice.lines], (48, 12, 18, 22), "LRRR", rules, repeats_header=True)


def sums(invoice, colon=""):
    rows = [["", caption + colon, value] for caption, value in invoice.pairs("net tax total")]
    rows[-1] = list(map(Bold, rows[-1]))
    return Grid(rows, (50, 26, 24), "LRR")


def list_with_colons(invoice, rng):
    rows = [[f"{caption}:", value] for caption, value in details(invoice, rng)]
    return [text(*ADDRESS), Grid(rows, (26, 74), "LL"), items(invoice), sums(invoice, ":")]


def plain_list(invoice, rng):
    grid = Grid(details(invoice, rng), (26, 74), "LL")
    return [text(*ADDRESS), grid, items(invoice, "none", bold=False), sums(invoice)]


def beside_the_address(invoice, rng):
    rows = [[line, *pair] for line, pair in zip(ADDRESS, details(invoice, rng), strict=True)]
    return [Grid(rows, (48, 26, 26), "LLR", padding=0), items(invoice, "head"), sums(invoice)]


def address_on_the_right(invoice, rng):
    pairs = zip(details(invoice, rng), ADDRESS, strict=True)
    rows = [[Bold(caption), value, line] for (caption, value), line in pairs]
    return [Grid(rows, (25, 35, 40), "LLR"), items(invoice, "grid"), sums(invoice)]


def running_text(invoice, rng):
    lines = [f"{caption}: {value}" for caption, value in details(invoice, rng)]
    closing = [f"{caption}: {value}" for caption, value in invoice.pairs("net tax total")]
    return [text(*ADDRESS), text(*lines), items(invoice, "head"), text(*closing)]


def one_line(invoice, rng):
    line = " | ".join(f"{caption}: {value}" for caption, value in invoice.pairs("number date"))
    closing = [f"{caption} {value}" for caption, value in invoice.pairs("net tax total")]
    return [text(*ADDRESS), text(line), items(invoice, "none"), text(*closing)]


def captions_over_values(invoice, rng):
    captions, values = zip(*details(invoice, rng), strict=True)
    strip = Grid([list(map(Bold, captions)), values], (25,) * 4, "LLLL")
    return [text(*ADDRESS), strip, items(invoice), sums(invoice)]


def ruled_strips(invoice, rng):
    top = Grid(list(zip(*details(invoice, rng), strict=True)), (25,) * 4, "CCCC", "grid")
    bottom = Grid(list(zip(*invoice.pairs("net tax total"), strict=True)), (33, 33, 34), "RRR")
    return [text(*ADDRESS), top, items(invoice, "grid"), replace(bottom, rules="grid")]


def stacked(invoice, rng):
    rows = [[cell] for caption, value in details(invoice, rng) for cell in (Bold(caption), value)]
    lines = [Bold(invoice.captions["to"]), *ADDRESS, "", "", ""]
    both = [[line, *row] for line, row in zip(lines, rows, strict=True)]
    return [Grid(both, (65, 35), "LR", padding=1), items(invoice, "head"), sums(invoice)]


def two_pairs_on_a_line(invoice, rng):
    a, b, c, d = details(invoice, rng)
    grid = Grid([[*a, *b], [*c, *d]], (25,) * 4, "LLLL", "grid")
    return [text(*ADDRESS), grid, items(invoice, "grid"), sums(invoice)]


def colons_in_a_column(invoice, rng):
    rows = [[caption, ":", value] for caption, value in details(invoice, rng)]
    return [Grid(rows, (26, 4, 70), "LLL"), text(*ADDRESS), items(invoice), sums(invoice, " :")]


def totals_in_the_table(invoice, rng):
    table = items(invoice, rng.choice(["grid", "rows", "head"]))
    closing = [[caption, "", "", value] for caption, value in invoice.pairs("net tax total")]
    rows = [["", Bold(f"{caption}:"), value] for caption, value in details(invoice, rng)]
    return [Grid(rows, (46, 28, 26), "LRL"), replace(table, rows=[*table.rows, *closing])]


def with_payment_slip(invoice, rng):
    slip = Grid(invoice.pairs("customer number total"), (30, 70), "LR", "rows")
    pairs = invoice.pairs("due date number")
    return [Grid(pairs, (26, 74), "LL"), items(invoice), sums(invoice), text(*ADDRESS), slip]


def several_pages(invoice, rng):
    return rng.choice([list_with_colons, beside_the_address, ruled_strips])(invoice, rng)


LAYOUTS = [
    list_with_colons,
    plain_list,
    beside_the_address,
    address_on_the_right,
    running_text,
    one_line,
    captions_over_values,
    ruled_strips,
    stacked,
    two_pairs_on_a_line,
    colons_in_a_column,
    totals_in_the_table,
    with_payment_slip,
    several_pages,
]


def make_document(layout, seed) -> Document:
    rng = random.Random(f"{layout.__name__} {seed}")
    line_count = rng.randint(45, 70) if layout is several_pages else rng.choice([1, 2, 3, 6])
    invoice = make_invoice(rng, line_count)
    grids = [text(Bold(invoice.captions["title"])), *layout(invoice, rng)]
    font = rng.choice(["sans", "sans", "serif", "mono"])
    return Document(f"{layout.__name__}-{seed}", invoice, grids, font, rng.choice([8, 9, 10]))
