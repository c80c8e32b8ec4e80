from playwright.sync_api import Page

from benchmarks.widgets.task import Task
from benchmarks.widgets.tasks.common import choose, select


def native(page: Page, label: str, value: str | list[str]) -> None:
    """The label belongs to the hidden `<select>`."""
    page.get_by_label(label, exact=True).select_option(label=value)


TASKS = [
    choose("select2/form/prefix", "Supplier", "Acme", native, saves={"supplier": "Acme"}),
    select("select2/form/missing", "Supplier", "Globex", native, stops="there is no such option"),
    select("select2/form/plain", "Currency", "USD", native, saves={"currency": "USD"}),
    choose("select2/form/lazy", "Payee", "Acme", native, saves={"payee": "Acme"}),
    select(
        "select2/form/multiple",
        "Tags",
        ["Urgent", "Travel"],
        native,
        saves={"tags": ["Travel", "Urgent"]},
    ),
    Task(
        "select2/form/read",
        "select",
        "- {observe: {label: Supplier}, read: value, as: read}",
        lambda page: page.get_by_label("Supplier").input_value(),
        reads="Zenith Freight",
    ),
]
