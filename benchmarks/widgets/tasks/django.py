from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from benchmarks.widgets.invoices import shown
from benchmarks.widgets.task import Task
from benchmarks.widgets.tasks.common import KEEP_PAID, fields

ATTACHMENT = Path(__file__).parents[3] / "LICENSE"
INVOICE = {"Number": "INV-2001", "Supplier": "Northwind Paper", "Due": "2026-03-11"}
ONE_LINE = """
- act: fill
  target: {role: group, name: Line items}
  fields: {Description: Paper, Quantity: 3, Price: "1234.50", Tax: None}
"""
SECOND_LINE = """
- {act: click, target: Add another Line item}
- act: fill
  target: {role: row, has: {role: textbox}, within: {role: group, name: Line items}, nth: 2}
  fields: {Description: Toner, Price: "80"}
"""
# The menu beside the list is made of tables too.
READ_TABLE = "- {observe: {role: table, has: INV-1001}, read: table, as: read}"
COLUMNS = """
- set: {read: "{{ read | map(attribute='Supplier') | list }}"}
"""


def fill_invoice(page: Page, values: dict[str, Any]) -> None:
    page.get_by_label("Number").fill(values["Number"])
    page.get_by_role("combobox").first.click()
    page.get_by_role("searchbox").last.fill(values["Supplier"])
    page.get_by_role("option", name=values["Supplier"], exact=True).click()
    page.get_by_label("Due").fill(values["Due"])


def fill_line(page: Page, index: int, **values: str) -> None:
    """A line's fields have no labels, so Playwright's recorder goes by id."""
    for name, value in values.items():
        page.locator(f"#id_lineitem_set-{index}-{name}").fill(value)


def one_line(page: Page) -> None:
    fill_line(page, 0, description="Paper", quantity="3", price="1234.50")
    page.locator("#id_lineitem_set-0-tax").select_option(label="None")


def two_lines(page: Page) -> None:
    one_line(page)
    page.get_by_text("Add another Line item").click()
    fill_line(page, 1, description="Toner", price="80")


def paid_in_dollars(page: Page) -> None:
    page.get_by_label("Currency").select_option("USD")
    page.get_by_label("Paid").check()


def add(
    name: str, kind: str, values: dict[str, Any], steps: str = "", more: Any = None, **result: Any
) -> Task:
    """Fills the fields that an invoice needs, and then takes further steps."""

    def by_hand(page: Page) -> None:
        fill_invoice(page, INVOICE | values)
        if more:
            more(page)

    return Task(
        f"django/add/{name}", kind, f"{fields(INVOICE | values)}\n{steps}", by_hand, **result
    )


def suppliers_of(page: Page) -> list[str]:
    rows = page.get_by_role("row", name="INV-").all()
    return [row.get_by_role("cell").nth(1).inner_text() for row in rows]


def paid_invoices(page: Page) -> list[str]:
    rows = page.get_by_role("row", name="INV-").filter(has=page.get_by_alt_text("True"))
    return rows.get_by_role("link").all_text_contents()


def sorted_suppliers(page: Page) -> list[str]:
    page.get_by_role("link", name="Paid").click()
    page.wait_for_url("**/?o=*")
    return suppliers_of(page)


PAPER = ["Paper", 3, "1234.50", "none"]
SUPPLIERS = [row["Supplier"] for row in shown(5)]

TASKS = [
    add("prefix", "select", {"Supplier": "Acme"}, saves={"supplier": "Acme", "due": "2026-03-11"}),
    add("missing", "select", {"Supplier": "Globex"}, stops="there is no such supplier"),
    add("too-long", "fields", {"Number": "INV-2026-000042"}, stops="it keeps 12 characters"),
    add(
        "paid",
        "fields",
        {"Currency": "USD", "Paid": True},
        more=paid_in_dollars,
        saves={"currency": "USD", "paid": True},
    ),
    add("line", "select", {}, ONE_LINE, one_line, saves={"lines": [PAPER]}),
    add(
        "lines",
        "select",
        {},
        ONE_LINE + SECOND_LINE,
        two_lines,
        saves={"lines": [PAPER, ["Toner", 1, "80.00", "full"]]},
    ),
    add(
        "attachment",
        "fields",
        {},
        f"- {{act: upload, target: Attachment, value: '{ATTACHMENT}'}}",
        lambda page: page.get_by_label("Attachment").set_input_files(ATTACHMENT),
        saves={"attachment": ATTACHMENT.read_bytes()},
    ),
    Task("django/list/read", "table", READ_TABLE + COLUMNS, suppliers_of, reads=SUPPLIERS),
    Task(
        "django/list/sorted",
        "table",
        f"- {{act: click, target: {{role: link, name: Paid}}}}\n{READ_TABLE}{COLUMNS}",
        sorted_suppliers,
        reads=[SUPPLIERS[index] for index in (1, 2, 4, 0, 3)],
    ),
    Task(
        "django/list/ticks",
        "table",
        READ_TABLE + KEEP_PAID,
        paid_invoices,
        reads=["INV-1001", "INV-1004"],
    ),
]
