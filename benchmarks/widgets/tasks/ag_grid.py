from playwright.sync_api import Page

from benchmarks.widgets.invoices import by_amount, invoices, shown
from benchmarks.widgets.task import Task
from benchmarks.widgets.tasks.common import absent, read_page, read_sorted, read_table, read_ticks

EDIT_AMOUNT = """
- {act: click, target: {role: cell, name: "470"}, clicks: 2}
- {act: fill, target: {role: spinbutton}, value: "512.25"}
- {act: press, value: Enter}
"""
EDIT_SUPPLIER = """
- {act: click, target: {role: cell, name: Zenith Freight}, clicks: 2}
- {act: select, target: {role: combobox}, value: Acme}
"""
COUNT = "- {observe: {role: cell, name: Acme}, read: count, as: read}"
WIDE = [
    {"Number": row["Number"]} | {f"Month {n + 1}": str(row["Amount"] + n) for n in range(12)}
    for row in invoices(5)
]


def edit_amount(page: Page) -> None:
    page.get_by_role("gridcell", name="470").dblclick()
    page.get_by_role("spinbutton").fill("512.25")
    page.keyboard.press("Enter")


def edit_supplier(page: Page) -> None:
    page.get_by_role("gridcell", name="Zenith Freight").dblclick()
    page.get_by_role("combobox").click()
    page.get_by_role("option", name="Acme", exact=True).click()


TASKS = [
    read_table("ag-grid/grid/read", reads=shown(5)),
    read_sorted("ag-grid/grid/sorted", by_amount(5)),
    read_table("ag-grid/empty/read", reads=[]),
    read_ticks("ag-grid/ticks/read", 5),
    read_table("ag-grid/pinned/read", reads=shown(5)),
    read_table("ag-grid/virtual/read", reads=shown(200)),
    read_sorted("ag-grid/virtual/sorted", by_amount(200)),
    absent("ag-grid/virtual/absent", "INV-1180"),
    Task(
        "ag-grid/virtual/count",
        "table",
        f"- wait_for: INV-1001\n{COUNT}",
        lambda page: page.get_by_role("gridcell", name="Acme", exact=True).count(),
        reads=40,
    ),
    read_table("ag-grid/wide/read", reads=WIDE),
    read_page("ag-grid/paged/page", shown(5)),
    Task(
        "ag-grid/editing/number",
        "fields",
        EDIT_AMOUNT,
        edit_amount,
        saves={"INV-1002": ["Acme Holdings", 512.25]},
    ),
    Task(
        "ag-grid/editing/list",
        "select",
        EDIT_SUPPLIER,
        edit_supplier,
        saves={"INV-1001": ["Acme", 100]},
    ),
]
