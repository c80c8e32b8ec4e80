"""The invoice example, judged by the file that HomeBank saved."""

import json
from xml.etree import ElementTree

OPEN_INVOICES = [
    ("INV-1059", "Alder & Finch Paper", -1284.50),
    ("INV-1056", "Café Marigold", -86.40),
    ("INV-1051", "Kestrel Logistics", -3920.75),
]


def booked(recipes):
    books = ElementTree.parse(recipes / "output" / "books.xhb")
    payees = {payee.get("key"): payee.get("name") for payee in books.iter("pay")}
    return sorted(
        (entry.get("wording"), payees.get(entry.get("payee")), float(entry.get("amount")))
        for entry in books.iter("ope")
    )


def sources(recipes):
    return {
        path: path.read_bytes()
        for path in recipes.rglob("*")
        if path.is_file() and not {"output", "__pycache__"} & set(path.relative_to(recipes).parts)
    }


def test_each_open_invoice_is_booked_once_however_often_it_runs(cli, run, recipes):
    before = sources(recipes)
    first = cli("run", "recipes/invoice.yaml", "--json", env={"DISPLAY": ""})
    assert first.returncode == 0, first.stderr
    assert json.loads(first.stdout)["model_calls"] == 0
    assert booked(recipes) == sorted(OPEN_INVOICES)

    second = run(recipes / "invoice.yaml")
    assert second.status == "passed", second.error
    assert list(second.skipped) == [f"book-{number}" for number, _, _ in OPEN_INVOICES]
    assert booked(recipes) == sorted(OPEN_INVOICES)
    assert sources(recipes) == before

    (recipes / "output" / "books.xhb").unlink()
    third = run(recipes / "invoice.yaml")
    assert third.status == "failed"
    assert "INV-1059" in third.error.message


def test_an_invoice_above_the_limit_is_booked_only_after_a_yes(run, recipes):
    unattended = run(recipes / "invoice.yaml", {"approve_above": "2000"})
    assert unattended.status == "needs_human", unattended.error
    assert booked(recipes) == sorted(OPEN_INVOICES[:2])

    approved = run(recipes / "invoice.yaml", {"approve_above": "2000"}, answers={"approve": "yes"})
    assert approved.status == "passed", approved.error
    assert booked(recipes) == sorted(OPEN_INVOICES)


def test_a_wrong_password_is_a_plain_failure_and_books_nothing(run, recipes, monkeypatch):
    monkeypatch.setenv("PORTAL_PASSWORD", "Jx4-not-this-one")
    result = run(recipes / "invoice.yaml")
    assert result.status == "failed"
    assert "Wrong email or password" in result.error.message + " ".join(result.error.hints)
    assert booked(recipes) == []


def test_the_committed_repair_carries_the_redesigned_portal_without_a_model(run, recipes):
    before = sources(recipes)
    result = run(recipes / "invoice.yaml", {"look": "redesigned"}, frozen=True)
    assert result.status == "passed", result.error
    assert booked(recipes) == sorted(OPEN_INVOICES)
    assert sources(recipes) == before
