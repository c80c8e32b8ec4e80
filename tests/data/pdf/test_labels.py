"""`read: {label: …}`."""

import pytest

from runner.base.errors import Failed
from runner.data.reading import read_label
from tests.support.pdfs import draw, put

ITEMS = "*Service      *Units    *Total\nCleaning      2         80.00\n"


@pytest.mark.parametrize(
    ("sketch", "label", "value"),
    [
        ("Subtotal    10.00\nTotal VAT   1.90\nTotal       11.90", "Total", "11.90"),
        ("Due date: 2026-02-01\nDate: 2026-01-01", "date:", "2026-01-01"),
        ("Customer no: 55 Invoice no: 77 Date: 1 May 2026", "Invoice no.", "77"),
        ("Invoice no. 77 of 1 May 2026", "Invoice no", "77"),
        ("Invoice #77", "Invoice #", "77"),
        ("Time: 12:30", "Time", "12:30"),
        ("Total..............11.90", "Total", "11.90"),
        ("Total . . . . . . . 11.90", "Total", "11.90"),
        ("Total       $      11.90", "Total", "$ 11.90"),
        ("Total       -  11.90", "Total", "- 11.90"),
        ("Total       11.90  CR", "Total", "11.90 CR"),
        ("Total  11.90\n\n\n\nTotal: €11.90", "Total", "11.90"),
        ("Total              11.90\nThank you", "Total", "11.90"),
        (
            ITEMS + "Windows       1         20.00\n\n              Total     119.00",
            "Total",
            "119.00",
        ),
        (ITEMS + "              Subtotal  80.00\n              Total     95.20", "Total", "95.20"),
        ("Customer no    Invoice no\n55             77", "Customer no", "55"),
        ("Customer no    Invoice no\n55             77", "Invoice no", "77"),
        ("*Supplier      *Date\nAsh Ltd        2026-01-01", "Supplier", "Ash Ltd"),
        ("Supplier   Date       No\nAsh Ltd    1.1.2026   77", "Supplier", "Ash Ltd"),
        ("Supplier   Ash Ltd\nDate       1.1.2026\nNo         77", "Supplier", "Ash Ltd"),
        ("No         77\nSupplier   Ash Ltd\nCurrency   Euro", "Supplier", "Ash Ltd"),
        ("Date:    1 May\n         2026", "Date", "1 May\n2026"),
        ("Supplier:      Ash Ltd\nCurrency:      Euro", "Supplier", "Ash Ltd"),
        ("*Bill to\nAsh Ltd\n1 Elm Road\n\nDear Sir", "Bill to", "Ash Ltd\n1 Elm Road"),
        ("Invoice     Due\ndate        date\n1.1.2026    1.2.2026", "Due date", "1.2.2026"),
        ("Number:     INV-2026-\n            0077", "Number", "INV-2026-0077"),
        ("Invoice details\nDate:                  2026-01-01", "Date", "2026-01-01"),
        ("Invoice number: 77     Page 1 of 2", "Invoice number", "77"),
        ("Number:   77     Due:   2026-02-01", "Number", "77"),
    ],
)
def test_a_caption_gives_its_value(tmp_path, sketch, label, value):
    assert read_label(draw(tmp_path / "a.pdf", sketch), label) == value


@pytest.mark.parametrize(
    ("sketch", "label", "message"),
    [
        ("Subtotal  10.00\nSub Total: 10.00\nTotal VAT 1.90", "Total", "has no caption"),
        ("Total - net: 10.00\nTotal 19% VAT  1.90\nTotal 3 items", "Total", "has no caption"),
        ("Due date: 2026-02-01\nDate of delivery  2026-01-05", "Date", "has no caption"),
        ("Q1 Total: 10.00", "Total", "has no caption"),
        ("Total  11.90\n\n\nTotal  12.90", "Total", 'is "11.90" on page 1, and "12.90"'),
        ("Total  11.90\n\n\nTotal  -11.90", "Total", 'and "-11.90"'),
        ("Number    77\n55", "Number", "beside it, or"),
        ("Supplier    Currency\nAsh Ltd     Euro", "Supplier", "beside"),
        ("Supplier    Ash Ltd\nCurrency    Euro", "Supplier", "beside"),
        ("Total    10.00    1.90    11.90", "Total", "several values"),
        ("Total    3                      11.90", "Total", "several values"),
        ("VAT 19%       1.90", "VAT", "could be"),
        ("Order no:\nInvoice no:    77", "Order no", "no value"),
        ("Order no\nInvoice no     77", "Order no", "no value"),
        ("Order no:      Date:    2026-01-01", "Order no", "no value"),
        ("Order no:      Date     2026-01-01", "Order no", "no value"),
        ("*Order no:     Date     2026-01-01", "Order no", "beside"),
        ("Order no:      Invoice no 77", "Order no", "beside"),
        ("Order no:\nInvoice no 77", "Order no", "below"),
        ("Order no       Date\n               2026-01-01", "Order no", "no value"),
        ("Order no:                     40213\nInvoice no:    77", "Order no", "no value"),
        ("                         Customer\nOrder no:                55", "Order no", "above"),
        ("Invoice     Due\nNumber      Date\n77          1.2.2026", "Date", "longer caption"),
        ("Due\nDate:   1.2.2026", "Date", "longer caption"),
        ("Total    1.90\nVAT", "Total", "longer caption"),
        ("Total\nVAT      1.90", "Total", "no value"),
        ("*Total\n*VAT\n1.90", "Total", "no value"),
        ("*Qty    *Price    *Total\n2       40.00     80.00", "Total", "heads a column"),
        (ITEMS + "              Balance   95.20", "Total", "heads a column"),
        (ITEMS, "Total", "heads a column"),
        ("Name: Ash Ltd Due date: 1.2.2026", "Name", "another colon"),
        ("Name: Ash Ltd Due date: 1.2.2026", "Date", "has no caption"),
        ("Supplier       Date\nAsh Ltd        2026-01-01", "Supplier", "beside it, or"),
        ("Total:   1 190\n         000.00", "Total", "next line"),
    ],
)
def test_a_doubtful_caption_gives_nothing(tmp_path, sketch, label, message):
    with pytest.raises(Failed, match=message):
        pytest.fail(f"read {read_label(draw(tmp_path / 'a.pdf', sketch), label)!r}")


def test_figures_in_narrow_columns_do_not_join(tmp_path):
    runs = [(20, 700, "Total for March"), (120, 700, "4"), (129, 700, "375.00")]
    with pytest.raises(Failed, match="several values"):
        read_label(draw(tmp_path / "a.pdf", runs), "Total for March")


@pytest.mark.parametrize("new", ["99.00", "19.90"])
def test_a_value_that_was_painted_over_is_not_read(tmp_path, new):
    def corrected(canvas):
        put(canvas, [(20, 700, "Total"), (90, 700, "11.90")])
        canvas.setFillGray(1)
        canvas.rect(85, 695, 60, 15, stroke=0, fill=1)
        canvas.setFillGray(0)
        put(canvas, [(90, 700, new)])

    with pytest.raises(Failed, match="over each other"):
        read_label(draw(tmp_path / "a.pdf", corrected), "Total")


def test_watermarks_white_text_and_double_printing_change_nothing(tmp_path):
    def page(canvas):
        put(canvas, [(20, 700, "Total"), (90, 700, "11.90"), (90.3, 700, "11.90")])
        canvas.setFillGray(1)
        put(canvas, [(60, 700, "666")])
        canvas.setFillGray(0.8)
        canvas.translate(60, 690)
        canvas.rotate(45)
        put(canvas, [(0, 0, "COPY 2")])

    assert read_label(draw(tmp_path / "a.pdf", page), "Total") == "11.90"


def test_an_address_with_wide_line_spacing_is_read_whole(tmp_path):
    runs = [(20, 700 - 17 * row, text) for row, text in enumerate(["*To", "Ash Ltd", "Leeds"])]
    assert read_label(draw(tmp_path / "a.pdf", runs), "To") == "Ash Ltd\nLeeds"
