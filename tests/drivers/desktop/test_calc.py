"""LibreOffice Calc, judged by the workbook that it saves. One run serves most of these tests."""

import json
from datetime import date, datetime
from itertools import count

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill, Protection
from openpyxl.worksheet.datavalidation import DataValidation

from runner.display import office_settings
from runner.display.x11.clipboard import Clipboard
from runner.drivers.desktop.app_process import AppProcess
from runner.engine.options import Options
from runner.session.run_file import run_file

TEXTS = [
    *("North", "northwind", "teh (c) a--b", "007", "=1+1", "+49 30", "-abc", "@SUM(A1)", "1/2"),
    *("2026-03-04", "Mar 4", "FALSE", "1e5", "'tis", "12345678901234567", "two\nlines", "東京 😀"),
]
READ = {
    "B2": "007",
    "C2": "100.5",
    "D2": "2026-03-04",
    "E2": "201",
    "J9": "",
    "B4": "00042",
    "C4": "1234567890.10",
    "E4": "#DIV/0!",
    "C5": "0.256",
    "E5": "false",
}
REFUSALS = {
    "hidden": "{observe: {role: cell, name: A3}, read: count, as: count}",
    "absent": "{observe: {text: Not there}, read: count, as: count}",
    "merged": "{act: fill, target: B6, value: lost}",
    "invalid": "{act: fill, target: G2, value: 99}",
    "range": "{observe: {role: table}, read: table, range: A1-D4, as: rows}",
}
_CAUGHT = '{steps: [%s], catch: [set: {%s: "{{ error.message }}"}]}'
SAVE = """
  - {act: menu, value: [File, Save], expect: {role: dialog}}
  - act: click
    target: {role: button, name: {contains: Use Excel}}
    expect: {role: dialog, exists: false}
  - {observe: {role: cell, name: A1}, as: saved}
"""
STEPS = f"""
  - {{act: click, target: {{role: tab, name: Entries}}}}
  - {{act: fill, fields: {json.dumps({f"A{n}": text for n, text in enumerate(TEXTS, 2)})}}}
  - act: fill
    fields: {{B1: "42.10", B2: "-3", B3: "2026-03-04", B4: "0.19", B5: "12.5", B6: ""}}
  - {{act: fill, target: C1, value: bold}}
  - {{act: press, value: Ctrl+B}}
  - {{act: press, target: {{role: cell, name: B7}}, value: Delete}}
  - {{observe: {{role: cell, name: B7}}, as: emptied}}

  - {{act: click, target: {{role: tab, name: Orders}}}}
  - {{act: click, target: {{role: cell, name: H1}}}}
  - {{act: click, target: {{role: cell, name: I2}}, modifiers: [Shift]}}
{"".join(f"  - {{observe: {{role: cell, name: {at}}}, as: {at}}}{chr(10)}" for at in READ)}
  - {{observe: {{role: table}}, read: table, as: used}}
  - {{observe: {{role: table}}, read: table, range: "C1:D4", as: block}}
  - {{act: press, value: Ctrl+B}}
  - expect: {{role: cell, name: C4, text: "1234567890.10"}}
  - {{observe: {{role: cell, text: Northwind, nth: 1}}, read: name, as: address}}
{"".join(f"  - {_CAUGHT % (step, name)}{chr(10)}" for name, step in REFUSALS.items())}
  - {{act: click, target: {{role: tab, name: Locked}}}}
  - {_CAUGHT % ("{act: fill, target: A1, value: lost}", "protected")}
  - {{act: fill, target: B1, value: allowed}}

  - {{act: click, target: {{role: tab, name: Long}}}}
  - {{act: type, target: {{role: cell, name: B40000}}, value: "typed\\n"}}
  - {{act: fill, target: B50001, value: filled}}
  - {{act: click, target: {{role: cell, name: A1}}}}
  - {{observe: {{role: table}}, read: table, range: "A50000:B50002", as: last}}
  - {{observe: {{role: table}}, read: table, as: long}}
  - set: {{count: "{{{{ long | length }}}}"}}
{SAVE}"""
OUTPUTS = [*READ, *REFUSALS, "emptied", "used", "block", "address", "protected", "last", "count"]


def _add_orders(sheet):
    sheet.title = "Orders"
    sheet.append(["Customer", "Code", "Amount", "Date", "Double", "Note"])
    sheet.append(["Northwind", "007", 100.5, date(2026, 3, 4), "=C2*2", "in a hidden column"])
    sheet.append(["In a hidden row"])
    sheet.append(["A <b> &\nco", 42, 1234567890.1, datetime(2026, 3, 6, 9, 30), "=C4/0"])
    sheet.append(["Merged", None, 0.256, '=""', False])
    sheet.merge_cells("A5:B6")
    formats = {"D2": "dd.mm.yyyy", "B4": "00000", "C4": "#,##0.00", "C5": "0%"}
    for address, number_format in formats.items():
        sheet[address].number_format = number_format
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["F"].hidden = True
    sheet["A2"].comment = Comment("Not part of the cell", "")
    sheet["H30"].fill = PatternFill("solid", fgColor="FFFF00")
    rule = DataValidation("whole", "1", "10", showErrorMessage=True, error="Up to ten")
    rule.add("G2")
    sheet.add_data_validation(rule)


def _workbook(path):
    book = Workbook()
    _add_orders(book.active)
    entries = book.create_sheet("Entries")
    entries["A1"], entries["B6"], entries["B7"] = "Northwind", "old", "old"
    for address, number_format in {"B3": "dd.mm.yyyy", "B4": "0%", "B5": "@"}.items():
        entries[address].number_format = number_format
    locked = book.create_sheet("Locked")
    locked["A1"], locked["B1"].protection = "fixed", Protection(locked=False)
    locked.protection.sheet = True
    long = book.create_sheet("Long")
    long.freeze_panes = "A2"
    for row in (["Id"], *([number] for number in range(1, 50_001))):
        long.append(row)
    book.save(path)


@pytest.fixture(scope="module")
def job(hosts, tmp_path_factory):
    """AutoCorrect and AutoInput stay on, as in a person's own home folder."""
    folder = tmp_path_factory.mktemp("calc")
    (folder / ".recipe").mkdir()
    _workbook(folder / "book.xlsx")
    settings = folder / "config" / office_settings.PATH
    settings.parent.mkdir(parents=True)
    lines = office_settings.CONTENT.splitlines()
    settings.write_text("\n".join(line for line in lines if "Auto" not in line))
    app = {"launch": ["soffice", "book.xlsx"], "env": {"XDG_CONFIG_HOME": str(folder / "config")}}
    outputs = {name: f"{{{{ {name} }}}}" for name in OUTPUTS}
    (folder / "job.yaml").write_text(
        f"version: 1\napps: {json.dumps({'calc': app | {'startup': '2m'}})}\n"
        f"outputs: {json.dumps(outputs)}\nsteps:\n  - timeout: 1m\n    steps:"
        + STEPS.replace("\n  ", "\n      ")
    )
    result = run_file(folder / "job.yaml", {}, Options(), hosts)
    assert result.status == "passed", str(result.error)
    return result.outputs, load_workbook(folder / "book.xlsx")


def test_text_stays_text_whatever_it_looks_like(job):
    cells = [row[0] for row in job[1]["Entries"].iter_rows(max_col=1)]
    assert [cell.value for cell in cells] == ["Northwind", *TEXTS]
    assert {cell.data_type for cell in cells} == {"s"}


def test_numbers_and_dates_follow_the_cells_format(job):
    outputs, book = job
    saved = [book["Entries"][f"B{row}"].value for row in range(1, 8)]
    assert saved == [42.1, -3, datetime(2026, 3, 4), 0.19, "12.5", None, None]
    assert outputs["emptied"] == ""


def test_a_fill_leaves_the_cursor_in_its_cell_with_nothing_selected(job):
    cells = [cell for row in job[1]["Entries"].iter_rows() for cell in row]
    assert [cell.coordinate for cell in cells if cell.font.bold] == ["C1"]


def test_a_cell_reads_as_its_content(job):
    assert {address: job[0][address] for address in READ} == READ
    assert job[0]["address"] == "A2"


def test_a_table_is_what_the_sheet_shows(job):
    outputs = job[0]
    assert list(outputs["used"][0]) == ["Customer", "Code", "Amount", "Date", "Double"]
    assert [list(row.values()) for row in outputs["used"]] == [
        ["Northwind", "007", "100.5", "2026-03-04", "201"],
        ["A <b> &\nco", "00042", "1234567890.10", "2026-03-06T09:30:00", "#DIV/0!"],
        ["Merged", "", "0.256", "", "false"],
    ]
    assert outputs["block"] == [
        {"Amount": "100.5", "Date": "2026-03-04"},
        {"Amount": "1234567890.10", "Date": "2026-03-06T09:30:00"},
    ]


def test_reading_leaves_the_selection_as_it_was(job):
    sheet = job[1]["Orders"]
    bold = [cell.coordinate for row in sheet.iter_rows() for cell in row if cell.font.bold]
    assert bold == ["H1", "I1", "H2", "I2"]


def test_what_cannot_be_done_fails_and_changes_nothing(job):
    outputs, book = job
    assert "hidden or filtered out" in outputs["hidden"]
    assert "only the cells in view" in outputs["absent"]
    assert "merged into A5" in outputs["merged"]
    assert "Up to ten" in outputs["invalid"]
    assert "no range of cells" in outputs["range"]
    assert "protected" in outputs["protected"]
    assert [book["Orders"][address].value for address in ("A5", "G2")] == ["Merged", None]
    assert [cell.value for cell in book["Locked"][1]] == ["fixed", "allowed"]


def test_any_cell_of_a_long_sheet_is_reached(job):
    outputs, book = job
    written = {row[0]: row[1] for row in book["Long"].iter_rows(values_only=True) if row[1]}
    assert written == {39_999: "typed", 50_000: "filled"}
    assert outputs["last"] == [{"49999": "50000", "column 2": "filled"}]
    assert outputs["count"] == 50_000


def test_an_undo_in_the_middle_of_a_look_does_not_cost_the_entry_before(run, tmp_path, monkeypatch):
    """Calc makes a number of 1e5, so that is undone. A look asks for the text, then the number."""
    ask, looks, torn = AppProcess.ask, [], []

    def ask_across_the_undo(process, request, *arguments, **keywords):
        answer = ask(process, request, *arguments, **keywords)
        if request == "cell_state":
            looks.append(answer)
            if len(looks) > 1 and looks[-2]["number"] and not answer["number"]:
                torn.append(answer | {"text": looks[-2]["text"]})
                return torn[-1]
        return answer

    monkeypatch.setattr(AppProcess, "ask", ask_across_the_undo)
    Workbook().save(tmp_path / "book.xlsx")
    result = run(
        "apps: {calc: {launch: [soffice, book.xlsx], startup: 2m}}\nsteps:\n"
        '  - {act: fill, timeout: 1m, fields: {A1: kept, A2: "1e5"}}' + SAVE
    )
    assert result.status == "passed", str(result.error)
    assert len(torn) == 1
    assert list(load_workbook(tmp_path / "book.xlsx").active.values) == [("kept",), ("1e5",)]


def test_a_selection_that_calc_offers_late_is_waited_for(run, tmp_path, monkeypatch):
    """A busy Calc answers first, and takes the primary selection only when it is idle."""
    selected, asked = Clipboard.selected, count(1)
    monkeypatch.setattr(
        Clipboard, "selected", lambda *arguments: None if next(asked) % 3 else selected(*arguments)
    )
    _save_sum(tmp_path / "book.xlsx", "North", 11)
    result = run("""
        apps: {calc: {launch: [soffice, book.xlsx], startup: 2m}}
        outputs: {read: "{{ [rows, cell] }}"}
        steps:
          - {observe: {role: table}, read: table, as: rows, timeout: 1m}
          - {observe: {role: cell, name: B2}, as: cell, timeout: 1m}
    """)
    assert result.status == "passed", str(result.error)
    assert result.outputs["read"] == [[{"Region": "North", "Sum": "11"}], "11"]


def test_a_workbook_behind_another_is_read_and_filled_as_itself(run, tmp_path):
    """What is selected in the one in front is all that Calc offers, until the other is raised."""
    _save_sum(tmp_path / "north.xlsx", "North", 11)
    _save_sum(tmp_path / "south.xlsx", "South", 22)
    north, south = (f"{{role: table, name: Sheet {name}}}" for name in ("North", "South"))
    result = run(f"""
        apps: {{calc: {{launch: [soffice, north.xlsx, south.xlsx], startup: 2m}}}}
        outputs: {{read: "{{{{ [rows, cell, title, filled, other] }}}}"}}
        steps:
          - timeout: 1m
            steps:
              - wait_for: {south}
              - {{act: click, target: {{role: cell, name: A1, within: {north}}}}}
              - {{act: click, target: {{role: cell, name: A1, within: {south}}}}}
              - act: click
                target: {{role: cell, name: B2, within: {south}}}
                modifiers: [Shift]
              - {{observe: {north}, read: table, as: rows}}
              - {{observe: {{role: cell, name: B2, within: {north}}}, as: cell}}
              - {{observe: {{role: window}}, read: title, as: title}}
              - {{act: fill, target: {{role: cell, name: B2, within: {north}}}, value: "33"}}
              - {{observe: {north}, read: table, as: filled}}
              - {{observe: {south}, read: table, as: other}}
    """)
    assert result.status == "passed", str(result.error)
    rows, cell, title, filled, other = result.outputs["read"]
    assert (rows, cell) == ([{"Region": "North", "Sum": "11"}], "11")
    assert title.startswith("south.xlsx")
    assert filled == [{"Region": "North", "Sum": "33"}]
    assert other == [{"Region": "South", "Sum": "22"}]


def _save_sum(path, region, amount):
    book = Workbook()
    book.active.title = region
    book.active.append(["Region", "Sum"])
    book.active.append([region, amount])
    book.save(path)
