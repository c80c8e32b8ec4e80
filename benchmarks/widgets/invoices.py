"""The rows that the applications start with. pages/shared.js makes the same."""

from typing import Any

SUPPLIERS = ["Zenith Freight", "Acme Holdings", "Acme", "Müller & Söhne", "Northwind Paper"]


def invoices(count: int) -> list[dict[str, Any]]:
    return [
        {
            "Number": f"INV-{1001 + index}",
            "Supplier": SUPPLIERS[index % len(SUPPLIERS)],
            "Amount": 100 + index * 370 % 901,
            "Paid": index % 3 == 0,
        }
        for index in range(count)
    ]


def shown(count: int, columns: str = "Number Supplier Amount") -> list[dict[str, str]]:
    """As a table shows them."""
    return [{name: str(row[name]) for name in columns.split()} for row in invoices(count)]


def by_amount(count: int) -> list[dict[str, str]]:
    return sorted(shown(count), key=lambda row: int(row["Amount"]))
