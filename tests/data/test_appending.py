"""An append harms no total and no table, and does not read the file again for each row."""

import subprocess
import sys
import zipfile

import pytest
import xlsxwriter
from openpyxl import load_workbook

from runner.base.errors import Failed
from runner.data import writing
from runner.data.reading import read_table
from runner.data.writing import check_writable, write_file


def refs(path):
    return [row["Ref"] for row in read_table(path).rows]


@pytest.fixture
def with_table(tmp_path):
    """A workbook whose table has a total row, and a sheet with one formula."""

    def save(formula="=SUM(Bills[Net])"):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
            book.add_worksheet("Summary").write("A1", formula, None, "")
            columns = [
                {"header": "Ref", "total_string": "All"},
                {"header": "Net", "total_function": "sum"},
            ]
            table = {"name": "Bills", "columns": columns, "total_row": True}
            book.add_worksheet("Data").add_table("A1:B4", table | {"data": [["R1", 5], ["R2", 6]]})
        return tmp_path / "a.xlsx"

    return save


def test_rows_go_inside_a_table_and_libreoffice_adds_them_up(with_table, tmp_path):
    path = with_table()
    write_file(path, {"Ref": "R3", "Net": 7}, append=True)
    write_file(path, [{"Ref": "R4", "Net": 8}, {"Ref": "R5", "Net": 9}], append=True)
    assert refs(path) == ["R1", "R2", "R3", "R4", "R5"]
    sheet = load_workbook(path)["Data"]
    table = sheet.tables["Bills"]
    assert (table.ref, table.autoFilter.ref, sheet["A7"].value) == ("A1:B7", "A1:B6", "All")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "csv", path]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "a.csv").read_text().strip() == "35"


def test_a_total_that_a_formula_has_the_address_of_is_not_moved(with_table):
    with pytest.raises(Failed, match="row 4 cannot be moved"):
        write_file(with_table("=Data!$B$4*2"), {"Ref": "R3"}, append=True)


def test_a_table_that_a_formula_names_is_not_replaced(with_table):
    with pytest.raises(Failed, match='uses its table "Bills"'):
        write_file(with_table(), {"Ref": "R3"}, sheet="Data")
    write_file(path := with_table("=1+1"), {"Ref": "R3", "Net": 1}, sheet="Data")
    assert refs(path) == ["R3"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_nothing_goes_below_a_written_total_unasked(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    for ref, net in [("R1", 5), ("R2", 6), ("Total", 11)]:
        write_file(path, {"Ref": ref, "Net": net}, append=True)
    with pytest.raises(Failed, match="row 4 looks like its total"):
        write_file(path, {"Ref": "R3", "Net": 7}, append=True)
    write_file(path, {"Ref": "R3", "Net": 7}, append=True, totals="keep")
    assert refs(path) == ["R1", "R2", "R3"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_each_row_is_in_the_file_at_once_though_it_is_read_only_once(tmp_path, monkeypatch, suffix):
    path, reads = tmp_path / f"a.{suffix}", []
    monkeypatch.setattr(writing, "read_bytes", lambda p: reads.append(p) or p.read_bytes())
    wanted = [f"R{number}" * 100 for number in range(30)]
    for count, ref in enumerate(wanted, 1):
        check_writable(path, {"Ref": ref}, append=True)
        write_file(path, {"Ref": ref}, append=True)
        assert refs(path) == wanted[:count]
    assert len(reads) == 1


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_file_that_was_changed_meanwhile_is_read_again(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    for ref in ("R1", "R2"):
        write_file(path, {"Ref": ref, "Note": "x"}, append=True)
    write_file(path, [{"Note": "y", "Ref": "R8"}, {"Note": "y", "Ref": "R9"}])
    write_file(path, {"Ref": "R3", "Note": "x"}, append=True)
    assert refs(path) == ["R8", "R9", "R3"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_killed_writer_leaves_whole_rows_and_all_that_it_reported(tmp_path, suffix):
    script = """
import itertools, pathlib, sys
from runner.data.writing import write_file
for n in itertools.count():
    write_file(pathlib.Path(sys.argv[1]), {"Ref": f"R{n}", "Note": "x" * 900}, append=True)
    print(n, flush=True)
"""
    path = tmp_path / f"a.{suffix}"
    with subprocess.Popen([sys.executable, "-c", script, path], stdout=subprocess.PIPE) as process:
        reported = [process.stdout.readline() for _ in range(40)]
        process.kill()
        reported += process.stdout.readlines()
    rows = read_table(path).rows
    assert len(reported) <= len(rows) <= len(reported) + 1
    assert rows == [{"Ref": f"R{n}", "Note": "x" * 900} for n in range(len(rows))]
    assert suffix == "csv" or zipfile.ZipFile(path).testzip() is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1250"])
def test_encoding_gives_one_byte_order_mark_at_most(tmp_path, encoding):
    for name in ("Dvořák", "Šimek", "Černý"):
        write_file(tmp_path / "a.csv", {"Name": name}, append=True, encoding=encoding)
    assert (tmp_path / "a.csv").read_bytes() == "Name\nDvořák\nŠimek\nČerný\n".encode(encoding)
