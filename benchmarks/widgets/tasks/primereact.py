from playwright.sync_api import Page

from benchmarks.widgets.invoices import by_amount, shown
from benchmarks.widgets.tasks.common import (
    absent,
    choose,
    fill,
    read_page,
    read_sorted,
    read_table,
    read_value,
    search,
    select,
    tick,
)


def pick(page: Page, label: str, option: str) -> None:
    """The label belongs to an input that is hidden from sight."""
    page.get_by_label(label).press("ArrowDown")
    page.get_by_role("option", name=option, exact=True).click()


def toggle_tags(page: Page, label: str, options: list[str]) -> None:
    page.get_by_label(label).press("ArrowDown")
    for option in ["Office", *options]:
        page.get_by_role("option").get_by_text(option, exact=True).click()
    page.keyboard.press("Escape")


TASKS = [
    fill("primereact/fields/money", "Amount", "1234.50", saves={"amount": 1234.5}),
    fill("primereact/fields/clamped", "Limit", "1234", stops="it becomes 1000 when it is left"),
    fill("primereact/fields/phone", "Phone", "2025550143", saves={"phone": "(202) 555-0143"}),
    fill("primereact/fields/short", "Phone", "202555", stops="it is emptied when it is left"),
    fill("primereact/fields/date", "Due", "03/11/2026", saves={"due": "2026-03-11"}),
    tick("primereact/fields/box", "Paid", True, saves={"paid": True}),
    tick("primereact/fields/switch", "Remind", True, saves={"remind": True}),
    choose("primereact/selects/plain", "Currency", "USD", pick, saves={"currency": "USD"}),
    select("primereact/selects/prefix", "Supplier", "Acme", pick, saves={"supplier": "Acme"}),
    choose(
        "primereact/selects/missing", "Supplier", "Globex", pick, stops="there is no such option"
    ),
    choose("primereact/selects/lazy", "Payee", "Acme", search, saves={"payee": "Acme"}),
    select(
        "primereact/selects/multiple",
        "Tags",
        ["Urgent", "Travel"],
        toggle_tags,
        saves={"tags": ["Travel", "Urgent"]},
    ),
    read_value("primereact/selects/read", "Supplier", "Zenith Freight"),
    read_table("primereact/grid/read", reads=shown(5)),
    read_sorted("primereact/grid/sorted", by_amount(5)),
    read_table("primereact/empty/read", reads=[]),
    read_table("primereact/pinned/read", reads=shown(12)),
    read_table("primereact/virtual/read", reads=shown(80)),
    absent("primereact/virtual/absent", "INV-1070"),
    read_page("primereact/paged/page", shown(5)),
]
