"""Workbooks as other programs write them: XlsxWriter, xlwt and LibreOffice."""

import re
import subprocess
import zipfile
from datetime import date

import pytest
import xlsxwriter
import xlwt

from runner.base.errors import Failed
from runner.data.notes import reading_notes
from runner.data.reading import read_table

CELLS = [
    (42, "General", "42"),
    ("007", "@", "007"),
    (1067, "00000", "01067"),
    (-12.5, '#,##0.00 "€"', "-12.50"),
    (1234000, "#,##0", "1234000"),
    (1.005, "0.00", "1.005"),
    (0.19, "0%", "0.19"),
    (46024, "dd/mm/yyyy", "2026-01-02"),
    (46024.5, "yyyy-mm-dd hh:mm", "2026-01-02T12:00:00"),
    (0.375, "hh:mm", "09:00:00"),
    (1.25, "[h]:mm", "30:00:00"),
    (True, "General", "true"),
    (" two\nlines  here ", "General", "two\nlines  here"),
    ("=A2*2", "General", "84"),
    ("=1/0", "General", "#DIV/0!"),
    ('=""', "General", ""),
]


@pytest.fixture(scope="module")
def saved_by_libreoffice(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    with xlsxwriter.Workbook(folder / "book.xlsx") as book:
        cells = book.add_worksheet("Cells")
        for column, (value, number_format, _) in enumerate(CELLS):
            cells.write(0, column, f"c{column}")
            # With an empty result, LibreOffice calculates the formula.
            result = [""] if str(value).startswith("=") else []
            cells.write(1, column, value, book.add_format({"num_format": number_format}), *result)
        report = book.add_worksheet("Report")
        report.merge_range("A1:A2", "Customer")
        report.merge_range("B1:C1", "Amount")
        report.write_row("B2", ["Net", "Tax", "Note"])
        report.merge_range("A3:A5", "Ash")
        for line in (3, 4, 5):
            report.write_row(f"B{line}", [line * 10, line, "x"])
        report.set_row(3, options={"hidden": True})
        report.write_row("A6", ["Total", 120, 12])
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    for kind in ("xlsx", "xls", "ods"):
        command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", "saved"]
        subprocess.run([*command, "book.xlsx"], cwd=folder, check=True, capture_output=True)
    return folder / "saved"


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_every_kind_of_workbook_gives_the_same_texts(saved_by_libreoffice, kind):
    [row] = read_table(saved_by_libreoffice / f"book.{kind}", sheet="Cells").rows
    assert list(row.values()) == [text for _, _, text in CELLS]


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_merged_headers_are_joined_and_other_merged_cells_noted(saved_by_libreoffice, kind):
    path = saved_by_libreoffice / f"book.{kind}"
    with pytest.raises(Failed, match="header") as caught:
        read_table(path, sheet="Report")
    assert "header_row: [1, 2]" in caught.value.hints[0]
    with reading_notes() as notes:
        table = read_table(path, sheet="Report", header_row="1,2")
    assert table.header == ["Customer", "Amount Net", "Amount Tax", "Note"]
    assert [row["Customer"] for row in table.rows] == ["Ash", "", ""]
    for note, told in zip(notes, ["row 6 as totals", "A3:A5", "row 4 too"], strict=True):
        assert told in note


def test_an_ods_formula_with_no_result_is_not_read_as_empty(saved_by_libreoffice, tmp_path):
    source = zipfile.ZipFile(saved_by_libreoffice / "book.ods")
    with source, zipfile.ZipFile(tmp_path / "a.ods", "w") as copy:
        for name in source.namelist():
            copy.writestr(name, re.sub(rb'(A2\]\*2").*?</text:p>', rb"\1>", source.read(name)))
    with pytest.raises(Failed, match="cell N2: the formula has no stored result"):
        read_table(tmp_path / "a.ods", sheet="Cells")


def test_the_zero_that_xlsxwriter_stores_for_a_formula_is_not_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Ref", "Net", "Gross"])
        sheet.write_row("A2", ["R1", 100, "=B2*1.19"])
    with pytest.raises(Failed, match="cell C2: the formula has no stored result"):
        read_table(tmp_path / "a.xlsx")


def test_a_sum_formula_is_a_total_whatever_its_label(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for line, row in enumerate([["a", "b"], ["x", 1], ["y", 2], ["All", "=SUM(B2:B3)"]]):
            sheet.write_row(line, 0, row)
    assert read_table(tmp_path / "a.xlsx").lines == [2, 3]


def test_every_built_in_date_format_gives_a_date(tmp_path):
    formats = [*range(14, 18), 22, *range(27, 32), 34, 35, 36, *range(50, 59), *range(71, 75), 81]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for column, number in enumerate(formats):
            sheet.write(0, column, f"format {number}")
            sheet.write(1, column, 46024, book.add_format({"num_format": number}))
    assert set(read_table(tmp_path / "a.xlsx").rows[0].values()) == {"2026-01-02"}


def test_xlwt_s_values_are_read_and_its_formulas_are_not(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for column, name in enumerate(["Due", "Net", "Gross"]):
        sheet.write(0, column, name)
    sheet.write(1, 0, date(2026, 1, 2), xlwt.easyxf(num_format_str="DD.MM.YYYY"))
    sheet.write(1, 1, 12.5)
    book.save(tmp_path / "a.xls")
    assert read_table(tmp_path / "a.xls").rows == [
        {"Due": "2026-01-02", "Net": "12.5", "Gross": ""}
    ]
    sheet.write(1, 2, xlwt.Formula("B2*1.19"))
    book.save(tmp_path / "a.xls")
    with pytest.raises(Failed, match="cell C2: the formula has no stored result"):
        read_table(tmp_path / "a.xls")


@pytest.mark.parametrize("march", [[["Ref no", "amount"], ["NEW", 2]], [["ref", "amount"]]])
def test_last_month_s_sheet_does_not_win_by_looking_better(workbook, march):
    path = workbook(February=[["ref", "amount"], ["OLD", 1]], March=march)
    with pytest.raises(Failed, match="several sheets"):
        read_table(path, columns=["ref", "amount"])


def test_a_sheet_that_was_chosen_is_named(workbook):
    with reading_notes() as notes:
        read_table(workbook(Notes=[["Read me"]], Data=[["a", "b"], [1, 2]]))
    assert 'chose the sheet "Data", and not "Notes"' in notes[0]
