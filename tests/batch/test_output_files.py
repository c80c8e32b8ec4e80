"""`--junit` and `--results` destroy nothing of the user's."""

import openpyxl
import pytest

from tests.batch.test_batches import batch, booked, table  # noqa: F401

ROWS = "last_name,amount,note\nAcme,1,\nCedar,2,\n"


@pytest.mark.parametrize(
    ("flag", "name"),
    [("--junit", "recipe.yaml"), ("--junit", "rows.csv"), ("--results", "mine.csv")],
)
def test_a_file_that_no_run_wrote_is_refused(batch, booked, tmp_path, flag, name):  # noqa: F811
    (tmp_path / "mine.csv").write_text("status,error\nopen,none\n")
    done = batch(flag, name, rows=ROWS)
    assert (done.returncode, booked()) == (2, [])
    assert f"{flag} would write over {name}" in done.stderr
    assert (tmp_path / "rows.csv").read_text() == ROWS
    assert (tmp_path / "recipe.yaml").read_text().startswith("version")
    assert (tmp_path / "mine.csv").read_text() == "status,error\nopen,none\n"


def test_a_workbook_keeps_its_own_sheets(batch, tmp_path):  # noqa: F811
    book = openpyxl.Workbook()
    book.active.title = "Results"
    book.active.append(["keep me"])
    book.save(tmp_path / "books.xlsx")
    for _ in range(2):
        assert batch("--results", "books.xlsx", "--junit", "j.xml", rows=ROWS).returncode == 0
    book = openpyxl.load_workbook(tmp_path / "books.xlsx")
    assert book.sheetnames == ["Results", "Results 2"]
    assert list(book["Results"].values) == [("keep me",)]
    assert [(row[3], str(row[5])) for row in book["Results 2"].values][1:] == [
        ("skipped", "2"),
        ("skipped", "4"),
    ]


def test_a_resumed_batch_keeps_the_outputs_of_rows_that_were_edited(batch, tmp_path):  # noqa: F811
    assert batch("--results", "out.csv", rows=ROWS).returncode == 0
    edited = "checked,last_name,amount,currency\nyes,Cedar,2,EUR\nno,Birch,3,EUR\nyes,Acme,1,\n"
    batch("--results", "out.csv", rows=edited)
    rows = table(tmp_path / "out.csv")
    assert [(row["status"], row["doubled"]) for row in rows] == [
        ("skipped", "4"),
        ("passed", "6"),
        ("skipped", "2"),
    ]
