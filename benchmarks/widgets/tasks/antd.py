from playwright.sync_api import Page

from benchmarks.widgets.invoices import by_amount, shown
from benchmarks.widgets.task import Task
from benchmarks.widgets.tasks.common import (
    absent,
    choose,
    fill,
    radio,
    read_page,
    read_sorted,
    read_table,
    read_value,
    select,
    tick,
)


# The elements with the role `option` are invisible, so Playwright's recorder goes by title.
def pick(page: Page, label: str, option: str) -> None:
    page.get_by_label(label).click()
    page.get_by_title(option, exact=True).click()


def search(page: Page, label: str, option: str) -> None:
    page.get_by_label(label).fill(option)
    page.get_by_title(option, exact=True).click()


def replace_tags(page: Page, label: str, options: list[str]) -> None:
    page.get_by_label(label).press("Backspace")
    for option in options:
        search(page, label, option)
    page.keyboard.press("Escape")


def edit_line(page: Page) -> None:
    row = page.get_by_role("row", name="Toner")
    row.get_by_role("spinbutton").fill("4")
    row.get_by_role("combobox").click()
    page.get_by_title("USD").click()


GROUPED = [
    {"Number": row["Number"], "Bill Supplier": row["Supplier"], "Bill Amount": row["Amount"]}
    for row in shown(5)
]

TASKS = [
    fill("antd/numbers/money", "Amount", "1234.50", saves={"amount": 1234.5}),
    fill("antd/numbers/padded", "Limit", "999.5", saves={"limit": 999.5}),
    fill("antd/numbers/clamped", "Limit", "1234.50", stops="it becomes 1000 when it is left"),
    fill("antd/numbers/rounded", "Quantity", "2.5", stops="it becomes 3 when it is left"),
    fill("antd/date/iso", "Due date", "2026-03-11", saves={"due": "2026-03-11"}),
    fill("antd/date/dropped", "Due date", "03/11/2026", stops="it is emptied when it is left"),
    tick("antd/toggles/switch", "Remind me", True, saves={"remind": True}),
    tick("antd/toggles/half-on", "All copies", True, saves={"ticked": ["Paper", "Email"]}),
    tick("antd/toggles/half-off", "All copies", False, saves={"ticked": []}),
    radio("antd/toggles/radio", "Method", "Transfer", saves={"method": "Transfer"}),
    select("antd/selects/plain", "Currency", "GBP", pick, saves={"currency": "GBP"}),
    choose("antd/selects/prefix", "Supplier", "Acme", search, saves={"supplier": "Acme"}),
    choose("antd/selects/missing", "Supplier", "Globex", search, stops="there is no such option"),
    choose("antd/selects/lazy", "Payee", "Acme", search, saves={"payee": "Acme"}),
    select("antd/selects/long", "Account", "Account 40", pick, saves={"account": "Account 40"}),
    select(
        "antd/selects/multiple",
        "Tags",
        ["Urgent", "Travel"],
        replace_tags,
        saves={"tags": ["Travel", "Urgent"]},
    ),
    read_value("antd/selects/read", "Supplier", "Zenith Freight"),
    Task(
        "antd/lines/by-column",
        "select",
        "- {act: fill, target: {role: row, has: Toner}, fields: {Quantity: 4, Currency: USD}}",
        edit_line,
        saves={"Paper": [1, "EUR"], "Toner": [4, "USD"]},
    ),
    read_table("antd/grid/read", reads=shown(5)),
    read_sorted("antd/grid/sorted", by_amount(5)),
    read_table("antd/empty/read", reads=[]),
    read_table("antd/pinned/read", reads=shown(12)),
    read_table("antd/grouped/read", reads=GROUPED),
    read_table("antd/virtual/read", reads=shown(80)),
    absent("antd/virtual/absent", "INV-1070"),
    read_page("antd/paged/page", shown(5)),
]
