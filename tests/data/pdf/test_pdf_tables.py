"""`read: table`, of a PDF."""

import pytest

from runner.base.errors import Failed
from runner.data.notes import reading_notes
from runner.data.reading import read_table
from tests.support.pdfs import draw

HEADER = "*Ref      *Supplier             *Amount\n"
ASH, ELM = "R1        Ash Ltd               10.50\n", "R2        Elm                   31.00\n"
OAK = "R3        Oak                   7.25\n"
ROWS = [["R1", "Ash Ltd", "10.50"], ["R2", "Elm", "31.00"], ["R3", "Oak", "7.25"]]
FOOTER = "\n\n\n\n\nAsh Bank                        Page 1\n"


def cells(tmp_path, *pages, **options):
    table = read_table(draw(tmp_path / "a.pdf", *pages), **options)
    return [list(row.values()) for row in table.rows]


@pytest.mark.parametrize(
    "pages",
    [
        ["*Open bills\nAs of 1 May 2026\n\n" + HEADER + ASH + ELM + OAK + FOOTER],
        [HEADER.replace("*", " ") + ASH + ELM + OAK],
        [HEADER + ASH + ELM + OAK + "Thank you for your custom, and please come again\n"],
        [HEADER + ASH + ELM + OAK + "Thank you\n"],
        [HEADER + ASH + "\n\n\n\n" + ELM + OAK],
        [HEADER + ASH + FOOTER, "*Open bills\n\n" + HEADER + ELM + OAK + FOOTER],
        [HEADER + ASH + "\nAsh Bank                        1/2", HEADER + ELM + OAK],
        [HEADER + ASH + FOOTER, ELM + FOOTER, "*Open bills\n\n" + OAK + FOOTER],
        [HEADER + ASH.replace("Ash Ltd", "Ash    "), "          Ltd\n" + ELM + OAK],
        [HEADER + ASH + ELM + OAK + "Total                           48.75"],
        [
            HEADER + ASH + ELM + "          Carried forward       41.50",
            HEADER + "          Carried forward       41.50\n" + OAK,
        ],
        [
            HEADER + ASH + ELM + OAK + "          Net                   48.75\n"
            "          VAT 20%               9.75\n          Total                 58.50\n"
        ],
    ],
)
def test_the_same_rows_however_they_are_printed(tmp_path, pages):
    assert cells(tmp_path, *pages, totals="drop") == ROWS


def test_empty_cells_keep_their_place(tmp_path):
    statement = """
        Date          Text           Debit      Credit
        2026-01-02    Rent           500.00
        2026-01-03    Refund for                20.00
                      the lamp
        2026-01-04    Note
        2026-01-05    Power          61.20
    """
    assert cells(tmp_path, statement) == [
        ["2026-01-02", "Rent", "500.00", ""],
        ["2026-01-03", "Refund for the lamp", "", "20.00"],
        ["2026-01-04", "Note", "", ""],
        ["2026-01-05", "Power", "61.20", ""],
    ]


def test_a_ruled_table_of_words_with_wrapped_cells(tmp_path):
    staff = """
        -------------------------------
        | Full      | Team    | Desk  |
        | name      |         |       |
        -------------------------------
        | Ash       | Sales   | North |
        | Birch     | abroad  |       |
        -------------------------------
        |           | Stores  | South |
        -------------------------------
    """
    assert read_table(draw(tmp_path / "a.pdf", staff)).rows == [
        {"Full name": "Ash Birch", "Team": "Sales abroad", "Desk": "North"},
        {"Full name": "", "Team": "Stores", "Desk": "South"},
    ]


def test_columns_that_are_ruled_only_from_top_to_bottom(tmp_path):
    bill = """
        ----------------------------
        | Text      | Qty | Sum    |
        ----------------------------
        | Paper     | 4   | 375.00 |
        | Ink       | 2   | 20.00  |
        |           |     |        |
        ----------------------------
    """
    assert cells(tmp_path, bill) == [["Paper", "4", "375.00"], ["Ink", "2", "20.00"]]


def test_totals_are_reported_or_kept(tmp_path):
    page = HEADER + ASH + ELM + "          Subtotal              41.50\n"
    page += "          Total                 49.80"
    with reading_notes() as notes:
        assert cells(tmp_path, page) == ROWS[:2]
    assert "left out the 2 rows of totals" in notes[0]
    assert len(cells(tmp_path, page, totals="keep")) == 4


def test_a_supplier_called_total_is_a_record(tmp_path):
    page = HEADER + ASH + ELM.replace("Elm  ", "Total") + OAK.replace("Oak     ", "Total SE")
    assert [row[1] for row in cells(tmp_path, page)] == ["Ash Ltd", "Total", "Total SE"]


def test_of_two_tables_one_must_be_named(tmp_path):
    page = HEADER + ASH + ELM + "\n\n*Day           *Paid\n2026-01-02     5.00\n2026-01-03     6.00"
    with pytest.raises(Failed, match="has 2 tables"):
        cells(tmp_path, page)
    assert cells(tmp_path, page, with_column="supplier") == ROWS[:2]
    assert cells(tmp_path, page, with_column="Paid")[1] == ["2026-01-03", "6.00"]


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("Dear Sir,\nplease pay 10.50 by Friday.", "has no table"),
        (ASH + ELM + OAK, "has no table"),
        (HEADER + ASH + ELM + "Total                           99.00", "could be a total"),
        (HEADER + ASH + ELM + "Total                           41.50\n" + OAK, "after a total"),
        (
            HEADER + ASH + ELM.replace("Elm" + " " * 14, "Elm and Sons, Timber Merchants Ltd"),
            "row 3",
        ),
    ],
)
def test_a_doubtful_table_gives_nothing(tmp_path, page, message):
    with pytest.raises(Failed, match=message):
        pytest.fail(f"read {cells(tmp_path, page)}")
