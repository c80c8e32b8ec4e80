from playwright.sync_api import Page

from benchmarks.widgets.tasks.common import choose, read_value, replace_tags, search, select


def pick_by_key(page: Page, label: str, option: str) -> None:
    """The input of a list that cannot be searched is too small to click."""
    page.get_by_label(label).press("ArrowDown")
    page.get_by_role("option", name=option, exact=True).click()


TASKS = [
    choose("react-select/form/prefix", "Supplier", "Acme", search, saves={"supplier": "Acme"}),
    select(
        "react-select/form/accents",
        "Supplier",
        "Müller & Söhne",
        saves={"supplier": "Müller & Söhne"},
    ),
    choose(
        "react-select/form/partial",
        "Supplier",
        "Northwind",
        search,
        stops="an option only starts so",
    ),
    select("react-select/form/plain", "Currency", "USD", pick_by_key, saves={"currency": "USD"}),
    select(
        "react-select/form/disabled", "Currency", "GBP", pick_by_key, stops="the option is disabled"
    ),
    choose("react-select/form/lazy", "Payee", "Acme", search, saves={"payee": "Acme"}),
    choose(
        "react-select/form/creatable", "Project", "Harbour", search, saves={"project": "Harbour"}
    ),
    select(
        "react-select/form/multiple",
        "Tags",
        ["Urgent", "Travel"],
        replace_tags,
        saves={"tags": ["Travel", "Urgent"]},
    ),
    read_value("react-select/form/read", "Supplier", "Zenith Freight"),
]
