from playwright.sync_api import Page

from benchmarks.widgets.invoices import shown
from benchmarks.widgets.task import Task
from benchmarks.widgets.tasks.common import choose, fields, fill, read_table, select, tick


# The list has the same label as its field, which is a plain text box.
def pick(page: Page, label: str, option: str) -> None:
    page.get_by_role("textbox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def search(page: Page, label: str, option: str) -> None:
    page.get_by_role("textbox", name=label).fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def replace_tags(page: Page, label: str, options: list[str]) -> None:
    page.get_by_role("textbox", name=label).press("Backspace")
    for option in options:
        search(page, label, option)
    page.keyboard.press("Tab")


def terms_first(page: Page) -> None:
    page.get_by_label("Terms").fill("14 days")
    pick(page, "Supplier", "Acme")


def supplier_first(page: Page) -> None:
    pick(page, "Supplier", "Acme")
    page.get_by_label("Terms").fill("14 days")


TASKS = [
    fill("mantine/fields/money", "Amount", "1234.50", saves={"amount": 1234.5}),
    fill("mantine/fields/clamped", "Limit", "1234.50", stops="it becomes 1000 when it is left"),
    fill("mantine/fields/date", "Due date", "2026-03-11", saves={"due": "2026-03-11"}),
    fill("mantine/fields/early", "Due date", "2025-03-11", stops="it takes no date before 2026"),
    tick("mantine/fields/switch", "Remind me", True, saves={"remind": True}),
    tick("mantine/fields/half-off", "All copies", False, saves={"ticks": [False, False]}),
    Task(
        "mantine/terms/overwritten",
        "fields",
        fields({"Terms": "14 days", "Supplier": "Acme"}),
        terms_first,
        stops="the supplier replaces the terms",
    ),
    Task(
        "mantine/terms/kept",
        "fields",
        fields({"Supplier": "Acme", "Terms": "14 days"}),
        supplier_first,
        saves={"supplier": "Acme", "terms": "14 days"},
    ),
    choose("mantine/selects/plain", "Currency", "USD", pick, saves={"currency": "USD"}),
    # A click on the chosen option clears the field.
    select("mantine/selects/unchanged", "Currency", "EUR", pick, saves={"currency": "EUR"}),
    choose("mantine/selects/prefix", "Supplier", "Acme", search, saves={"supplier": "Acme"}),
    Task(
        "mantine/selects/free-text",
        "fields",
        "- {act: fill, target: Payee, value: Globex}",
        lambda page: page.get_by_role("textbox", name="Payee").fill("Globex"),
        saves={"payee": "Globex"},
    ),
    select(
        "mantine/selects/multiple",
        "Tags",
        ["Urgent", "Travel"],
        replace_tags,
        saves={"tags": ["Travel", "Urgent"]},
    ),
    read_table("mantine/table/read", reads=shown(20)),
]
