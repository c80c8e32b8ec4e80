from playwright.sync_api import Page

from benchmarks.widgets.invoices import by_amount, shown
from benchmarks.widgets.task import Task
from benchmarks.widgets.tasks.common import (
    absent,
    choose,
    fields,
    fill,
    radio,
    read_page,
    read_sorted,
    read_table,
    read_ticks,
    read_value,
    replace_tags,
    search,
    select,
    tick,
)


def toggle_tags(page: Page, label: str, options: list[str]) -> None:
    page.get_by_role("combobox", name=label).click()
    for option in ["Office", *options]:
        page.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Escape")


def type_date(page: Page) -> None:
    page.get_by_role("spinbutton", name="Month").click()
    page.keyboard.type("03112026")


TASKS = [
    fill("mui/texts/required", "Reference", "PO-0042", saves={"reference": "PO-0042"}),
    fill("mui/texts/too-long", "Reference", "PO-2026-000042", stops="it keeps 10 characters"),
    fill("mui/texts/lines", "Note", "Grüße\n請求書", saves={"note": "Grüße\n請求書"}),
    fill("mui/masks/money", "Amount", "1234.5", saves={"amount": "1234.50"}),
    fill("mui/masks/decimals", "Amount", "12.345", stops="it keeps 2 decimals"),
    fill("mui/masks/phone", "Phone", "2025550143", saves={"phone": "2025550143"}),
    Task(
        "mui/date/sections",
        "fields",
        fields({"Due date": "03/11/2026"}),
        type_date,
        saves={"due": "2026-03-11"},
    ),
    tick("mui/toggles/switch", "Remind me", True, saves={"remind": True}),
    tick("mui/toggles/half-on", "All copies", True, saves={"ticks": [True, True]}),
    tick("mui/toggles/half-off", "All copies", False, saves={"ticks": [False, False]}),
    radio("mui/toggles/radio", "Method", "Transfer", saves={"method": "Transfer"}),
    fill("mui/toggles/slider", "Discount", "35", saves={"discount": 35}),
    choose("mui/selects/fields", "Currency", "USD", saves={"currency": "USD"}),
    select("mui/selects/missing", "Currency", "CHF", stops="there is no such option"),
    select(
        "mui/selects/multiple",
        "Tags",
        ["Urgent", "Travel"],
        toggle_tags,
        saves={"tags": ["Travel", "Urgent"]},
    ),
    Task(
        "mui/selects/read",
        "select",
        "- {observe: {label: Currency}, read: value, as: read}",
        lambda page: page.get_by_role("combobox", name="Currency").inner_text(),
        reads="EUR",
    ),
    choose("mui/searches/prefix", "Supplier", "Acme", search, saves={"supplier": "Acme"}),
    choose(
        "mui/searches/partial", "Supplier", "Northwind", search, stops="an option only starts so"
    ),
    select("mui/searches/lazy", "Payee", "Acme", search, saves={"payee": "Acme"}),
    select(
        "mui/searches/multiple",
        "Tags",
        ["Urgent", "Travel"],
        replace_tags,
        saves={"tags": ["Travel", "Urgent"]},
    ),
    read_value("mui/searches/read", "Supplier", "Zenith Freight"),
    read_table("mui/grid/read", reads=shown(5)),
    read_sorted("mui/grid/sorted", by_amount(5)),
    read_ticks("mui/ticks/read", 5),
    read_table("mui/empty/read", reads=[]),
    read_table("mui/virtual/read", reads=shown(80)),
    absent("mui/virtual/absent", "INV-1070"),
    read_page("mui/paged/page", shown(5)),
    read_table("mui/paged/whole", stops="the grid says that it has 12 rows, and shows 5"),
    Task(
        "mui/picking/row",
        "table",
        "- {act: check, target: {role: checkbox, within: {role: row, has: INV-1003}}}",
        lambda page: page.get_by_role("row", name="INV-1003").get_by_role("checkbox").check(),
        saves={"picked": ["INV-1003"]},
    ),
]
