"""What is written stays what it was, and what was in the file stays too."""

import csv
import os
import subprocess
import sys
import zipfile
from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.worksheet.table import Table

from runner.base.errors import Failed
from runner.data.reading import read_json, read_table
from runner.data.writing import check_writable, write_file

FORMATS = ["csv", "tsv", "xlsx", "json", "jsonl"]
FORMULAS = ["=SUM(A1)", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1"]
AWKWARD = [*FORMULAS, "'=1", '="007"', "<script>&", "007", "-12.50", "1.234", "1e3", "9" * 20]
AWKWARD += [" a ", "a\r\nb", "_x0041_", "\x07", "a;b", "Zoë 東京 😀"]


@pytest.mark.parametrize("suffix", FORMATS)
@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(texts=st.lists(st.text("=-+'\",;\t\n\r .01a€_x", max_size=6), min_size=1, max_size=8))
@example(texts=AWKWARD)
def test_what_is_written_reads_back_the_same(tmp_path_factory, suffix, texts):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{suffix}"
    rows = [{"Name": "row", "Text": text} for text in texts]
    write_file(path, rows[:1])
    write_file(path, rows[1:], append=True)
    assert read_table(path).rows == rows


def test_a_spreadsheet_finds_no_formula_in_a_csv_but_does_find_numbers(tmp_path):
    write_file(tmp_path / "a.csv", [{"=A1": text} for text in [*FORMULAS, "-12.50"]])
    with (tmp_path / "a.csv").open(newline="") as file:
        cells = [cell for [cell] in csv.reader(file)]
    assert cells == ["'=A1", *(f"'{text}" for text in FORMULAS), "-12.50"]


def test_a_workbook_gets_text_numbers_and_dates_as_such(tmp_path):
    row = ["=SUM(A1)", "#N/A", "007", "1.234", "-12.50", Decimal("1.234"), date(2026, 1, 2), True]
    write_file(tmp_path / "a.xlsx", row)
    cells = load_workbook(tmp_path / "a.xlsx").active[1]
    assert "".join(cell.data_type for cell in cells) == "ssssnndb"
    assert [cell.value for cell in cells] == [*row[:4], -12.5, 1.234, datetime(2026, 1, 2), True]


def test_json_keeps_decimals_as_exact_numbers(tmp_path):
    value = {"total": Decimal("12345678901234567.10"), "tags": ["a"], "none": {}}
    write_file(tmp_path / "a.json", value)
    assert read_json(tmp_path / "a.json") == value


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_append_keeps_the_files_own_spelling(tmp_path, encoding):
    path, before = tmp_path / "a.csv", "Invoices\r\nLast Name ;Note;Total\r\nMüller;;1,50"
    path.write_bytes(before.encode(encoding))
    write_file(path, {"total": Decimal("-12.50"), "last_name": "Café"}, append=True)
    assert path.read_bytes() == (before + "\r\nCafé;;-12,50\r\n").encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_append_keeps_the_byte_order(tmp_path, encoding):
    path = tmp_path / "a.txt"
    path.write_bytes("\ufeffone\n".encode(encoding))
    write_file(path, "two", append=True)
    assert path.read_bytes() == "\ufeffone\ntwo".encode(encoding)


def test_appended_text_starts_on_a_line_of_its_own(tmp_path):
    for text in ["one", "two\n", "three"]:
        write_file(tmp_path / "logs" / "a.txt", text, append=True)
    assert (tmp_path / "logs" / "a.txt").read_text() == "one\ntwo\nthree"


def test_append_to_a_workbook_keeps_formulas_results_charts_and_other_sheets(workbook):
    def decorate(book):
        chart, sheet = BarChart(), book["Data"]
        chart.add_data(Reference(sheet, 2, 1, 2, 2))
        sheet.add_chart(chart)
        sheet.add_table(Table(displayName="Invoices", ref="A1:C2"))
        sheet["C3"].number_format = "0.000"

    rows = [["Name", "Net", "Gross"], ["ACME", 10, "=B2*2"]]
    path = workbook(Notes=[["Keep me"]], Data=rows, edit=decorate, results={"B2*2": 20})
    chart = zipfile.Path(path, "xl/charts/chart1.xml").read_bytes()
    write_file(path, {"net": Decimal("1.50"), "name": "BP"}, append=True)
    assert read_table(path).rows == [
        {"Name": "ACME", "Net": "10", "Gross": "20"},
        {"Name": "BP", "Net": "1.50", "Gross": ""},
    ]
    book = load_workbook(path)
    assert (book["Notes"]["A1"].value, book["Data"]["C2"].value) == ("Keep me", "=B2*2")
    assert book["Data"]["C3"].number_format == "0.000"
    assert book["Data"].tables["Invoices"].ref == "A1:C3"
    assert zipfile.Path(path, "xl/charts/chart1.xml").read_bytes() == chart


def test_writing_a_sheet_leaves_the_others(workbook):
    path = workbook(March=[["a"], ["old"], ["older"]], April=[["a"], ["kept"]])
    write_file(path, {"b": "new"}, sheet="march")
    write_file(path, {"c": "added"}, sheet="Q1 & Q2", append=True)
    assert {sheet.title: list(sheet.values) for sheet in load_workbook(path)} == {
        "March": [("b",), ("new",)],
        "April": [("a",), ("kept",)],
        "Q1 & Q2": [("c",), ("added",)],
    }


@pytest.mark.parametrize("attempt", [check_writable, write_file])
@pytest.mark.parametrize(
    ("name", "value", "options", "cause"),
    [
        ("a.csv", {"Nmae": "x"}, {"append": True}, 'no column like "Nmae"'),
        ("a.csv", ["x", "y", "z"], {"append": True}, "2 columns, but a row has 3"),
        ("a.csv", {"Name": "x", "name": "y"}, {"append": True}, "two values"),
        ("a.csv", {"Name": "東京"}, {"append": True}, "its encoding has no"),
        ("a.csv", {"Name": ["x"]}, {}, "holds several values"),
        ("a.csv", {"Name": "x"}, {"sheet": "March"}, "no sheets"),
        ("a.csv/b.csv", {"Name": "x"}, {}, "is not a folder"),
        ("a.json", {"Name": "x"}, {"append": True}, "does not hold a JSON list"),
        ("a.xlsx", {"Name": "x"}, {"append": True}, "damaged"),
        ("a.xlsx", "text", {}, "takes a row"),
        ("new/b.xlsx", {"Name": "x" * 40_000}, {}, "32,767 characters"),
        ("b.xlsx", {"Name": "x"}, {"sheet": "Q1/Q2"}, "cannot be a sheet's name"),
        ("a.csv", {"Name": "a\0"}, {"append": True}, "NUL character"),
        ("b.csv", {"Name": "x"}, {"encoding": "klingon"}, "no encoding named"),
        ("b.xlsx", {"Name": "x"}, {"encoding": "utf-8"}, "has no encoding"),
        ("b.xlsx", {"Name": "\ud800"}, {}, "has no U\\+D800"),
        ("b.txt", {"Name": "x"}, {}, "takes text"),
        (".", "text", {}, "is a folder"),
    ],
)
def test_a_write_that_would_lose_something_is_refused_and_changes_nothing(
    tmp_path, attempt, name, value, options, cause
):
    before = {"a.csv": b"Name,City\nCaf\xe9,Paris\n", "a.json": b"{}", "a.xlsx": b"not a zip"}
    for file, content in before.items():
        (tmp_path / file).write_bytes(content)
    with pytest.raises(Failed, match=cause):
        attempt(tmp_path / name, value, **options)
    assert {p.name: p.read_bytes() for p in tmp_path.rglob("*") if p.is_file()} == before


def test_checking_a_good_write_leaves_no_trace(tmp_path):
    check_writable(tmp_path / "new" / "a.xlsx", {"a": "1"}, append=True)
    assert not list(tmp_path.iterdir())


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write_file(tmp_path / "a.csv", {"a": "old"})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Failed, match="No space left"):
        write_file(tmp_path / "a.csv", {"a": "new"}, append=True)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("a.csv", "a\nold\n")]


def test_parallel_processes_append_without_losing_a_row(tmp_path):
    script = f"""
import sys, pathlib, openpyxl
from runner.data.writing import write_file
print(flush=True), sys.stdin.read()
for suffix in {FORMATS}:
    for n in range(10):
        write_file(pathlib.Path("a." + suffix), {{"id": sys.argv[1] + str(n)}}, append=True)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [
        subprocess.Popen([sys.executable, "-c", script, name], cwd=tmp_path, **pipes)
        for name in "abc"
    ]
    for writer in writers:
        with writer.stdout:
            writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait(60) for writer in writers] == [0, 0, 0]
    for suffix in FORMATS:
        ids = sorted(row["id"] for row in read_table(tmp_path / f"a.{suffix}").rows)
        assert ids == [f"{name}{n}" for name in "abc" for n in range(10)], suffix
