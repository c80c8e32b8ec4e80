"""The browser examples, judged by the portal's own record and by the files that they leave."""

import csv
import json


def entered(recipes):
    record = recipes / "output" / "portal" / "entered.jsonl"
    return [json.loads(line) for line in record.read_text().splitlines()]


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def facts(invoices):
    names = ("supplier", "number", "issued", "total", "description")
    return [tuple(invoice[name] for name in names) for invoice in invoices]


def test_every_example_compiles_on_its_own(cli, recipes):
    checked = cli("check", recipes, recipes / "parts")
    assert checked.returncode == 0, checked.stderr


def test_each_row_reaches_the_moving_form_once_and_the_refused_one_is_listed(run, recipes):
    result = run(recipes / "spreadsheet-to-form.yaml")
    assert result.status == "passed", result.error
    assert rows(recipes / "output" / "turned-down.csv") == [
        {"Supplier": "Thornfield Plants", "Number": "TP-19", "Reason": "Unknown supplier"}
    ]
    again = run(recipes / "spreadsheet-to-form.yaml")
    assert (again.status, len(again.skipped)) == ("passed", 3), again.error
    assert facts(entered(recipes)) == [
        ("Oakhaven Cleaning", "00731", "2026-12-01", "214.20", "Window cleaning"),
        ("Café Marigold", "CM-204", "2026-12-03", "48.50", "Cake for the open day"),
        ("Voltmere Energy", "VE-660412", "2026-12-10", "1045.99", "Heating, fourth quarter"),
    ]


def test_every_page_of_the_table_replaces_an_earlier_export(run, recipes):
    export = recipes / "output" / "invoices.csv"
    export.parent.mkdir()
    export.write_text("Number\nstale\n")
    result = run(recipes / "table-to-csv.yaml")
    assert result.status == "passed", result.error
    columns = ("Number", "Supplier", "Issued", "Status", "Total")
    assert rows(export) == [
        {column: invoice[column.lower()] for column in columns}
        for invoice in rows(recipes / "portal" / "invoices.csv")
    ]


def test_each_pdf_is_entered_with_its_own_file_and_a_damaged_one_stops_no_other(run, recipes):
    inbox = recipes / "data" / "inbox"
    (inbox / "Broken.pdf").write_bytes((inbox / "AF-5530.pdf").read_bytes()[:200])
    result = run(recipes / "pdfs-to-portal.yaml")
    assert result.status == "failed"
    assert "Broken.pdf" in result.error.message
    assert facts(entered(recipes)) == [
        ("Alder & Finch Paper", "AF-5530", "2026-12-18", "77.35", "Greeting cards"),
        ("Kestrel Logistics", "KL-88213", "2026-12-15", "1190.00", "Pallet freight to Rotterdam"),
        ("Müller Bürotechnik", "MB-2026-417", "2026-12-16", "642.60", "Two monitors"),
    ]
    for invoice in entered(recipes):
        received = recipes / "output" / "portal" / invoice["pdf"]
        assert received.read_bytes() == (inbox / f"{invoice['number']}.pdf").read_bytes()
