"""The kinds of task that most libraries have: each as steps, and as the obvious Playwright lines.

Playwright's lines find by label, role and exact text, as its guide advises, and check nothing more.
"""

import json
from collections.abc import Callable
from typing import Any

from playwright.sync_api import Locator, Page, expect

from benchmarks.widgets.invoices import invoices
from benchmarks.widgets.task import Task

READ_TABLE = "- {observe: {role: table}, read: table, as: read}"
# Libraries word a tick differently, so this finds the rows that are like the first.
KEEP_PAID = """
- set:
    alike: "{{ read | selectattr('Paid', 'eq', read[0].Paid) | list }}"
    read: "{{ alike | map(attribute='Number') | list }}"
"""


def fields(values: dict[str, Any]) -> str:
    return f"- {{act: fill, fields: {json.dumps(values, ensure_ascii=False)}}}"


def fill(name: str, label: str, value: str, **result: Any) -> Task:
    return Task(
        name,
        "fields",
        fields({label: value}),
        lambda page: page.get_by_label(label).fill(value),
        **result,
    )


def tick(name: str, label: str, on: bool, **result: Any) -> Task:
    return Task(
        name,
        "fields",
        fields({label: on}),
        lambda page: page.get_by_label(label).set_checked(on),
        **result,
    )


def radio(name: str, label: str, option: str, **result: Any) -> Task:
    return Task(
        name,
        "select",
        fields({label: option}),
        lambda page: page.get_by_text(option, exact=True).click(),
        **result,
    )


def pick(page: Page, label: str, option: str) -> None:
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def search(page: Page, label: str, option: str) -> None:
    page.get_by_role("combobox", name=label).fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def choose(
    name: str, label: str, option: str, how: Callable[[Page, str, str], None] = pick, **result: Any
) -> Task:
    """With `fields`, which must find out that the field is a list."""
    return Task(
        name, "select", fields({label: option}), lambda page: how(page, label, option), **result
    )


def select(
    name: str,
    label: str,
    value: str | list[str],
    how: Callable[[Page, str, Any], None] = pick,
    **result: Any,
) -> Task:
    steps = f"- {{act: select, target: {label}, value: {json.dumps(value, ensure_ascii=False)}}}"
    return Task(name, "select", steps, lambda page: how(page, label, value), **result)


def replace_tags(page: Page, label: str, options: list[str]) -> None:
    """Backspace removes the one tag that the field starts with."""
    page.get_by_role("combobox", name=label).press("Backspace")
    for option in options:
        search(page, label, option)
    page.keyboard.press("Tab")


def read_value(name: str, label: str, value: str) -> Task:
    steps = f"- {{observe: {{label: {label}}}, read: value, as: read}}"
    return Task(
        name,
        "select",
        steps,
        lambda page: page.get_by_role("combobox", name=label).input_value(),
        reads=value,
    )


def rows_of(page: Page | Locator) -> list[dict[str, str]]:
    page.get_by_role("columnheader").first.wait_for()
    headers = [text.strip() for text in page.get_by_role("columnheader").all_inner_texts()]
    rows = [
        row.get_by_role("cell").or_(row.get_by_role("gridcell")).all_inner_texts()
        for row in page.get_by_role("row").all()
    ]
    return [dict(zip(headers, map(str.strip, row), strict=False)) for row in rows if row]


def read_table(name: str, **result: Any) -> Task:
    return Task(name, "table", READ_TABLE, rows_of, **result)


def read_sorted(name: str, rows: list[dict[str, str]]) -> Task:
    def by_hand(page: Page) -> list[dict[str, str]]:
        page.get_by_text("Amount", exact=True).click()
        return rows_of(page)

    return Task(
        name, "table", f"- {{act: click, target: Amount}}\n{READ_TABLE}", by_hand, reads=rows
    )


def read_page(name: str, rows: list[dict[str, str]]) -> Task:
    steps = "- {observe: {role: table}, read: table, rows: shown, as: read}"
    return Task(name, "table", steps, rows_of, reads=rows)


def read_ticks(name: str, count: int) -> Task:

    def by_hand(page: Page) -> list[str]:
        rows = rows_of(page)
        return [row.get("Number") for row in rows if row.get("Paid") == rows[0].get("Paid")]

    return Task(
        name,
        "table",
        READ_TABLE + KEEP_PAID,
        by_hand,
        reads=[row["Number"] for row in invoices(count) if row["Paid"]],
    )


def absent(name: str, text: str) -> Task:
    """The grid holds `text`, in a row that it has not drawn."""

    def by_hand(page: Page) -> None:
        expect(page.get_by_text("INV-1001")).to_be_visible()
        expect(page.get_by_text(text)).to_have_count(0)

    steps = f"- wait_for: INV-1001\n- expect: {{text: {text}, exists: false}}"
    return Task(name, "table", steps, by_hand, stops=f"the grid holds {text}")
