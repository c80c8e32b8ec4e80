"""A workbook's cells are read as the text that they stand for."""

import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pytest

from runner.base.errors import Failed
from runner.data.reading import read_table
from runner.data.values import parse_number


def test_numbers_text_dates_and_formulas_keep_their_meaning(workbook):
    cells = [
        (42, "General", "42"),
        (42.0, "General", "42"),
        ("007", "General", "007"),
        (1067, "00000", "01067"),
        (0.1 + 0.2, "General", "0.3"),
        (1e-7, "General", "0.0000001"),
        (-12.5, '#,##0.00 "€"', "-12.50"),
        (1.005, "0.00", "1.005"),
        (0.19, "0.00%", "0.19"),
        (date(2026, 1, 2), "dd/mm/yyyy", "2026-01-02"),
        (datetime(2026, 1, 2, 9, 30), "m/d/yy h:mm", "2026-01-02T09:30:00"),
        (time(9, 30), "h:mm", "09:30:00"),
        (timedelta(hours=26), "[h]:mm", "26:00:00"),
        (True, "General", "true"),
        (" ACME ", "General", "ACME"),
        ("=A2*2", "General", "84"),
        ("=LEFT(A2,0)", "General", ""),
    ]

    def formatted(book):
        for cell, (_, number_format, _) in zip(book["Data"][2], cells, strict=True):
            cell.number_format = number_format

    rows = [[f"c{n}" for n in range(len(cells))], [value for value, _, _ in cells]]
    path = workbook(Data=rows, edit=formatted, results={"A2*2": 84, "LEFT(A2,0)": ""})
    assert list(read_table(path).rows[0].values()) == [text for _, _, text in cells]


def test_a_number_cell_is_never_ambiguous_but_the_same_text_is(workbook):
    [row] = read_table(workbook(Data=[["number", "text"], [1.234, "1.234"]])).rows
    assert parse_number(row["number"]) == parse_number(row["number"], ",") == Decimal("1.234")
    with pytest.raises(Failed, match="ambiguous"):
        parse_number(row["text"])


def test_a_formula_with_no_stored_result_is_not_read_as_empty(workbook):
    with pytest.raises(Failed, match='sheet "Data", cell B2: the formula has no stored result'):
        read_table(workbook(Data=[["a", "b"], [1, "=A2*2"]]))


def test_the_table_is_found_under_a_title_and_beside_notes(workbook):
    rows = [["Invoices"], [], [None, "Name ", "Total"], [], [None, "ACME", 5]]
    table = read_table(workbook(Notes=[["Read me"], ["Ask accounts"]], Empty=[], Data=rows))
    assert (table.rows, table.lines) == ([{"Name": "ACME", "Total": "5"}], [5])


def test_between_two_tables_the_sheet_is_never_guessed(workbook):
    path = workbook(March=[["a", "b"], [1, 2]], April=[["c", "d"], [3, 4]])
    with pytest.raises(Failed, match='several sheets with data: "March", "April"'):
        read_table(path)
    with pytest.raises(Failed, match='no sheet named "May"'):
        read_table(path, sheet="May")
    assert read_table(path, sheet="april").rows == [{"c": "3", "d": "4"}]
    assert read_table(path, columns=["C"]).rows == [{"c": "3", "d": "4"}]


def test_a_damaged_workbook_gets_a_message(workbook):
    path = workbook(Data=[["a"], [1]])
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(Failed, match="damaged"):
        read_table(path)


def test_the_size_limit_holds_for_what_a_workbook_unpacks_to(tmp_path):
    path = tmp_path / "big.xlsx"
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as part,
    ):
        for _ in range(201):
            part.write(bytes(2**20))
    with pytest.raises(Failed, match=r"200 MB .* once unpacked"):
        read_table(path)
